import json
from base64 import b64decode

from jurat_core import merkle

LEAVES = [merkle.leaf_hash(bytes([index])) for index in range(40)]
SUBTREE = merkle.subtrees_of(LEAVES)


def damaged(proof):
    yield [*proof, LEAVES[0]]
    for at, value in enumerate(proof):
        yield proof[:at] + proof[at + 1 :]
        yield [*proof[:at], bytes([value[0] ^ 1]) + value[1:], *proof[at + 1 :]]


def test_every_proof_holds_and_no_damaged_one():
    frontier = merkle.Frontier()
    for size in range(1, len(LEAVES) + 1):
        frontier.append(LEAVES[size - 1])
        root = SUBTREE(0, size)
        assert frontier.root() == merkle.Frontier.of(SUBTREE, size).root() == root
        for index in range(size):
            proof = merkle.inclusion_proof(SUBTREE, index, size)
            assert merkle.is_included(LEAVES[index], index, size, proof, root)
            assert not any(merkle.is_included(LEAVES[index], index, size, bad, root) for bad in damaged(proof))
            old, old_root = index + 1, SUBTREE(0, index + 1)
            proof = merkle.consistency_proof(SUBTREE, old, size)
            assert merkle.is_consistent(old, size, proof, old_root, root)
            assert not merkle.is_consistent(old, size, proof, LEAVES[-1], root)
            assert not any(merkle.is_consistent(old, size, bad, old_root, root) for bad in damaged(proof))


def published(shared_data, name):
    (path,) = (shared_data / "merkle-rfc6962").glob(f"*{name}*.json")
    cases = json.loads(path.read_text())
    assert len(cases) == 98
    return [(case, [b64decode(value or "") for value in case["proof"] or []]) for case in cases.values()]


def test_published_inclusion_vectors(shared_data):
    for case, proof in published(shared_data, "inclusion"):
        leaf, root = b64decode(case["leafHash"] or ""), b64decode(case["root"] or "")
        assert merkle.is_included(leaf, case["leafIdx"], case["treeSize"], proof, root) != case["wantErr"], case


def test_published_consistency_vectors(shared_data):
    for case, proof in published(shared_data, "consistency"):
        roots = b64decode(case["root1"] or ""), b64decode(case["root2"] or "")
        assert merkle.is_consistent(case["size1"], case["size2"], proof, *roots) != case["wantErr"], case
