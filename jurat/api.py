"""The public client."""

import os
from typing import TYPE_CHECKING, Any

from jurat.client.verifying import Verifying

if TYPE_CHECKING:
    from jurat.sweeps import Outcome


class Client(Verifying):
    """Decides claims and records them in a home: `home`, else `JURAT_HOME`, else `./.jurat`.

    It uses the home's cluster if `jurat up` is running, and else starts its own services, which end when it is closed.
    """

    def sweep(self, family: str | os.PathLike[str], **options: Any) -> "Outcome":
        """Run a built-in sweep or a family's file. The options are those of `jurat sweep`, with `_` for `-`."""
        from jurat import sweeps

        return sweeps.run(self.session, os.fspath(family), **options)
