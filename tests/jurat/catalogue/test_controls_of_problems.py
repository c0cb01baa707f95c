"""Every problem that ships has controls, and both verifiers give each the verdict that its file states."""

import pytest

from jurat import catalogue
from jurat.catalogue import controls


def faults(client, name, slow):
    checked = controls.check(catalogue.find(name), client.session.decide, slow=slow)
    return [f"{each.result.name}: {each.fault}, but: {each.result.detail}" for each in checked if each.fault]


@pytest.mark.parametrize("name", catalogue.ids())
def test_controls(client, name):
    assert controls.gaps(catalogue.find(name)) == []
    assert faults(client, name, slow=False) == []


@pytest.mark.slow
@pytest.mark.parametrize("name", catalogue.ids())
def test_slow_controls(client, name):
    assert faults(client, name, slow=True) == []
