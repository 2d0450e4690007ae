import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from safetensors.numpy import save_file

from voicevote import atomic, damage, parquet, provenance

WRITERS = {
    "a.parquet": lambda path: parquet.write(path, pd.DataFrame({"key": list("abc")})),
    "a.json": lambda path: provenance.write_json(path, {"text": "é"}),
    "a.safetensors": lambda path: save_file({"a": np.ones(50)}, path, {"about": "it"}),
}


@given(st.sampled_from(list(WRITERS)), st.floats(0, 1, exclude_max=True))
def test_a_file_is_dropped_wherever_it_is_cut_and_never_while_whole(tmp_path_factory, name, share):
    store = tmp_path_factory.mktemp("store")
    file = store / "section/shelf" / name
    file.parent.mkdir(parents=True)
    WRITERS[name](file)
    assert not list(damage.sweep([], store))
    file.write_bytes(file.read_bytes()[: int(share * file.stat().st_size)])
    assert len(list(damage.sweep([], store))) == 1
    assert not file.exists()
    assert (store / "section" / damage.MARKER).exists()


@pytest.mark.parametrize("make", [lambda path: path.write_text("new"), lambda path: path.mkdir()])
def test_a_write_that_fails_leaves_what_was_there_and_nothing_else(tmp_path, make):
    def fail():
        with atomic.whole(tmp_path / "a") as draft:
            make(draft)
            raise OSError("No space left on device")

    atomic.write_text(tmp_path / "a", "old")
    with pytest.raises(OSError, match="No space"):
        fail()
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]
