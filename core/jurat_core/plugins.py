"""Finding a kind's code by its name, so that adding a kind edits no table."""

import re
from functools import lru_cache
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType


@lru_cache(maxsize=256)
def load(package: str, name: str) -> ModuleType | None:
    """Import `package.name` if there is such a module. The name may come from untrusted input."""
    if not re.fullmatch(r"[a-z][a-z0-9_]{0,40}", name) or find_spec(f"{package}.{name}") is None:
        return None
    return import_module(f"{package}.{name}")
