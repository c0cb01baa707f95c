"""What a machine's roles give to Ray."""

import os
from collections.abc import Collection
from pathlib import Path
from typing import Any

from jurat.runtime.home import Home
from jurat_mucore import actor


def offer(home: Home, roles: Collection[str], workers: int, mucore_key: Path) -> dict[str, Any]:
    """Return the options of this machine's Ray node. Call it in the service that starts that node."""
    if "mucore" in roles:
        os.environ |= {actor.HOME_VARIABLE: str(home.path), actor.KEY_VARIABLE: str(mucore_key)}
    return {"cpus": workers if "worker" in roles else 0, "resources": {actor.RESOURCE: 1} if "mucore" in roles else {}}
