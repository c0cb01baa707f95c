"""Certificates damaged at every position: each member, each element, and each word of a text."""

import re
from dataclasses import replace
from decimal import Decimal

_NUMBER = re.compile(r"-?[0-9]+(\.[0-9]+)?(e[+-]?[0-9]{1,3})?")
_STRANGERS = (None, True, False, 0, -1, 2**53 - 1, "", "0", "x", [], {}, [[]])


def _other_numbers(rng, word):
    if "." not in word and "e" not in word:
        return [str(other) for other in (int(word) + 1, int(word) - 1, -int(word), 2 * int(word), 0)]
    number = Decimal(word)
    nudge = Decimal(rng.choice((-1, 1))).scaleb(-rng.randint(1, 12))
    return [f"{other:f}" for other in (number + nudge, number + 1, -number, 8 * number, Decimal(0))]


def _other_texts(rng, text):
    words = text.split(" ")
    if all(map(_NUMBER.fullmatch, words)):
        for place, word in enumerate(words):
            for other in ([], *([number] for number in _other_numbers(rng, word))):
                yield " ".join([*words[:place], *other, *words[place + 1 :]])
    else:
        for place, character in enumerate(text):
            yield text[:place] + rng.choice("012".replace(character, "")) + text[place + 1 :]
        yield text[:-1]


def _other_lists(rng, items):
    for place, item in enumerate(items):
        before, after = items[:place], items[place + 1 :]
        yield before + after
        yield [*before, item, item, *after]
        yield [*before, items[place - 1], *after]
        yield [item, *before, *after]
        yield from ([*before, other, *after] for other in _others(rng, item))


def _other_objects(rng, members):
    for name, member in members.items():
        yield {key: value for key, value in members.items() if key != name}
        yield from (members | {name: other} for other in _others(rng, member))


def _others(rng, value):
    yield from rng.sample(_STRANGERS, 2)
    if type(value) is int:
        yield from (value + 1, value - 1, 2 * value, str(value))
    elif type(value) is str:
        yield from _other_texts(rng, value)
    elif type(value) is list:
        yield from _other_lists(rng, value)
    elif type(value) is dict:
        yield from _other_objects(rng, value)


def damaged_certificates(rng, certificate):
    """They are shuffled, so that a short run samples every region."""
    others = list(_other_objects(rng, certificate))
    rng.shuffle(others)
    return others


def damaged(rng, *cases):
    """Yield each damaged form of the cases' one certificate, for one of them. The truth is as it was."""
    for certificate in damaged_certificates(rng, cases[0].certificate):
        yield replace(rng.choice(cases), certificate=certificate, may_refuse=True)
    for place, hints in enumerate(parts := cases[0].parts or ()):
        for other in [*damaged_certificates(rng, hints), parts[place - 1]]:
            yield replace(rng.choice(cases), parts=[*parts[:place], other, *parts[place + 1 :]], may_refuse=True)
