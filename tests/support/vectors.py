import json
from pathlib import Path

from jurat_core.claims import canonical

FOLDER = Path(__file__).parents[2] / "docs" / "spec" / "vectors"


def vectors_in(path):
    return [json.loads(line) for line in path.read_text().splitlines() if line.strip()]


def bytes_of(vector, name):
    text = vector.get(f"{name}_text")
    return canonical(vector.get(name, {})) if text is None else text.encode()
