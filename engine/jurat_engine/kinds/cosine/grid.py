"""The grid of angles πj/GRID, and certificates made of them."""

from collections.abc import Sequence

from jurat_core.claims import Json

GRID = 4096

# 512 evenly spaced angles, from coarse to fine.
EVEN_PROBES = [GRID] + [j for step in (2048, 1024, 512, 256, 128, 64, 32, 16, 8) for j in range(step, GRID, 2 * step)]


def probe_certificate(greedy: Sequence[int]) -> Json:
    return {"probes": list(dict.fromkeys([*greedy, *EVEN_PROBES]))}
