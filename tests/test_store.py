import errno
from unittest.mock import Mock

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from voicevote import damage, parquet, provenance, store
from voicevote.errors import InputError
from voicevote.store import Shelf


def rows(keys):
    return ({"key": key, "vector": np.full(50, ord(key), np.float32)} for key in keys)


@given(st.lists(st.text("abcdef", max_size=6), max_size=4))
def test_whatever_was_added_is_read_back_once(tmp_path_factory, batches):
    folder = tmp_path_factory.mktemp("shelf")
    for keys in batches:
        Shelf(folder).add(rows(keys))
    added = "".join(batches)
    found = list(Shelf(folder).read(added))
    assert sorted(row["key"] for row in found) == sorted(set(added))
    assert all((row["vector"] == ord(row["key"])).all() for row in found)


def test_a_recipe_has_its_own_shelf_and_is_recorded(tmp_path):
    Shelf.of(tmp_path, "x", setting=1).add(rows("a"))
    assert "a" in Shelf.of(tmp_path, "x", setting=1)
    assert "a" not in Shelf.of(tmp_path, "x", setting=2)
    (part,) = tmp_path.glob("*/*")
    assert parquet.about(part) == {"recipe": {"setting": 1}}


def test_a_failing_job_keeps_what_it_finished(tmp_path):
    def failing():
        yield from rows("ab")
        raise RuntimeError

    with pytest.raises(RuntimeError):
        Shelf(tmp_path).add(failing())
    assert [key in Shelf(tmp_path) for key in "abc"] == [True, True, False]


def test_a_truncated_part_counts_as_missing(tmp_path, monkeypatch):
    monkeypatch.setattr(store, "PART_BYTES", 1)
    Shelf(tmp_path).add(rows("abc"))
    part = min(tmp_path.iterdir())
    part.write_bytes(part.read_bytes()[:100])
    shelf = Shelf(tmp_path)
    assert sum(key in shelf for key in "abc") == 2
    with pytest.raises(InputError, match="Run again"):
        list(shelf.read("abc"))


def test_a_flipped_bit_is_never_read_as_data(tmp_path):
    Shelf(tmp_path).add([{"key": "a", "vector": np.random.default_rng(0).random(5000)}])
    (part,) = tmp_path.iterdir()
    data = bytearray(part.read_bytes())
    data[len(data) // 2] ^= 1
    part.write_bytes(data)
    with pytest.raises(InputError, match=part.name):
        list(Shelf(tmp_path).read("a"))
    assert "a" not in Shelf(tmp_path)
    assert (tmp_path.parent / damage.MARKER).exists()


def test_a_part_that_the_disk_fails_to_read_is_not_taken_for_damaged(tmp_path, monkeypatch):
    Shelf(tmp_path).add(rows("a"))
    with monkeypatch.context() as patch:
        patch.setattr(store.pq, "ParquetFile", Mock(side_effect=OSError(errno.EIO, "I/O error")))
        with pytest.raises(OSError, match="I/O error"):
            Shelf(tmp_path)
    assert "a" in Shelf(tmp_path)


def test_a_later_format_is_refused_and_kept(tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(provenance, "FORMAT", 2)
        Shelf(tmp_path).add(rows("a"))
    with pytest.raises(InputError, match="has format 2"):
        Shelf(tmp_path)
    assert len(list(tmp_path.iterdir())) == 1
