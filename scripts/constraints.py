"""Print the installed version of everything that Jurat and its extras need, as a constraints file."""

from importlib.metadata import PackageNotFoundError, distribution

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name


def pins(root: Requirement) -> dict[str, str]:
    found: dict[str, str] = {}
    seen: set[tuple[str, str]] = set()
    waiting = [root]
    while waiting:
        wanted = waiting.pop()
        name = canonicalize_name(wanted.name)
        try:
            installed = distribution(name)
        except PackageNotFoundError:
            raise SystemExit(f"{name} is not installed") from None
        found[name] = installed.version
        for extra in {"", *wanted.extras}:
            if (name, extra) not in seen:
                seen.add((name, extra))
                needs = map(Requirement, installed.requires or ())
                waiting += [need for need in needs if not need.marker or need.marker.evaluate({"extra": extra})]
    del found[root.name]
    return found


if __name__ == "__main__":
    print("# The versions that CI tests. `make constraints` rewrites this file.")
    for name, version in sorted(pins(Requirement("jurat[dev]")).items()):
        print(f"{name}=={version}")
