"""Building check.pyz. Invariant: its bytes depend on the source files alone, not on time, machine or Python."""

import io
import zipfile
from importlib.util import find_spec
from pathlib import Path

from jurat.errors import JuratError

_VERIFIER = "jurat_verifier_b"
_UNIX = 3
_MAIN = b"""import sys

if sys.version_info < (3, 11):
    sys.exit("check.pyz needs Python 3.11 or later")

from jurat_check.check import main

sys.exit(main())
"""


def _verifier_folder() -> Path:
    """The verifier is copied, and never imported."""
    spec = find_spec(_VERIFIER)
    if spec is None or spec.origin is None:
        raise JuratError("verifier B is not installed, so check.pyz cannot be built")
    return Path(spec.origin).parent


def _modules(folder: Path, package: str) -> dict[str, bytes]:
    return {f"{package}/{path.relative_to(folder).as_posix()}": path.read_bytes() for path in folder.rglob("*.py")}


def checker_bytes() -> bytes:
    verifier = _verifier_folder()
    members = {
        "__main__.py": _MAIN,
        f"{_VERIFIER}/__init__.py": (verifier / "__init__.py").read_bytes(),
        **_modules(verifier / "kinds", f"{_VERIFIER}/kinds"),
        **_modules(Path(__file__).parent / "checker", "jurat_check"),
    }
    packed = io.BytesIO()
    # Members are stored, since compressed bytes vary with the version of zlib.
    with zipfile.ZipFile(packed, "w") as archive:
        for name in sorted(members):
            member = zipfile.ZipInfo(name, date_time=(1980, 1, 1, 0, 0, 0))
            member.create_system, member.external_attr = _UNIX, 0o644 << 16
            archive.writestr(member, members[name])
    return packed.getvalue()
