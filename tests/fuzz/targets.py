"""Every target by name, with the packages whose coverage steers it. Loading one imports those packages."""

from importlib import import_module

_READERS = ("scheme-files", "statement-files", "system-files", "witness-files", "constants", "problem-files", "replies")
GUIDES = {
    **dict.fromkeys(_READERS, ("jurat", "jurat_core")),
    "statements": ("jurat_core",),
    "verifier-a": ("jurat_verifier_a",),
    "verifier-b": ("jurat_verifier_b",),
}


def target_named(name):
    module = "readers" if name in _READERS else "statements" if name == "statements" else "verifiers"
    return import_module(f"tests.fuzz.{module}").TARGETS[name]
