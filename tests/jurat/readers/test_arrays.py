import io
import pickle
import zipfile

import numpy as np
import pytest
from numpy.lib import format as npy

from jurat.errors import InputError
from jurat.readers import InputFile
from jurat.readers.arrays import ArrayFile, load_arrays
from jurat_core.claims import Unreadable


def objects(*items):
    return np.fromiter(items, object, len(items))


def loaded(path):
    return dict(load_arrays(InputFile(path)))


def with_header(path, descr, shape, body):
    header = io.BytesIO()
    npy.write_array_header_1_0(header, {"descr": descr, "fortran_order": False, "shape": shape})
    path.write_bytes(header.getvalue() + body)
    return path


@pytest.mark.parametrize("dtype", ["?", "i1", ">i4", "u8", "f2", ">f8", "c8", "U3"])
@pytest.mark.parametrize("order", ["C", "F"])
def test_arrays_come_back_as_saved_even_inside_a_pickle(tmp_path, dtype, order):
    array = np.arange(6).reshape(2, 3).astype(dtype, order=order)
    np.savez_compressed(tmp_path / "a.npz", plain=array, ragged=objects(array, [1, 2.5, "x"]))
    arrays = loaded(tmp_path / "a.npz")
    assert arrays["plain"].tolist() == arrays["ragged"][0].tolist() == array.tolist()
    assert arrays["ragged"][1] == [1, 2.5, "x"]


def test_a_pickle_runs_nothing_and_spoils_only_its_own_array(tmp_path):
    class Writer:
        def __reduce__(self):
            return open, (str(tmp_path / "written"), "w")

    np.savez(tmp_path / "a.npz", bad=objects(Writer()), good=np.ones(2))
    arrays = ArrayFile(InputFile(tmp_path / "a.npz"))
    with pytest.raises(Unreadable, match="runs no code"):
        arrays.load("bad")
    assert not (tmp_path / "written").exists()
    assert arrays.load("good").tolist() == [1, 1]


def test_a_pickle_that_repeats_itself_is_refused(tmp_path):
    nested = [0]
    for _ in range(7):
        nested = [nested] * 50
    np.save(tmp_path / "a.npy", objects(nested))
    with pytest.raises(InputError, match="repeats too much"):
        loaded(tmp_path / "a.npy")


@pytest.mark.parametrize(
    ("descr", "shape", "body", "message"),
    [
        ("<f8", (10**12,), b"\0" * 8, "do not fill the shape"),
        ("<f8", (-1,), b"\0" * 8, "do not fill the shape"),
        ("<M8[s]", (1,), b"\0" * 8, "neither a number nor text"),
        ("|O", (1,), pickle.dumps([1]), "damaged"),
        ("|O", (1,), b"\x80\x03Nr\xff\xff\xff\x7f.", "out of range"),
    ],
)
def test_a_header_is_not_believed(tmp_path, descr, shape, body, message):
    with pytest.raises(InputError, match=message):
        loaded(with_header(tmp_path / "a.npy", descr, shape, body))


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("save", [np.save, np.savez_compressed])
def test_damage_anywhere_gives_a_message_or_an_array(tmp_path, save):
    stream = io.BytesIO()
    save(stream, objects(np.eye(2), np.ones(3, "i4")))
    data, refused = stream.getvalue(), 0
    for index in range(len(data)):
        for damaged in (data[:index], data[:index] + bytes([data[index] ^ 0x15]) + data[index + 1 :]):
            (tmp_path / "a.npz").write_bytes(damaged)
            try:
                loaded(tmp_path / "a.npz")
            except InputError:
                refused += 1
    assert refused > len(data)


def test_an_empty_archive_is_named(tmp_path):
    zipfile.ZipFile(tmp_path / "a.npz", "w").close()
    with pytest.raises(InputError, match=r"a\.npz: holds no arrays"):
        loaded(tmp_path / "a.npz")
