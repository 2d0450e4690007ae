import os

import pytest

from voicevote import digests


@pytest.fixture
def code_digest(tmp_path, monkeypatch):
    """Digest module `a` of a package that holds the given sources."""
    monkeypatch.setattr(digests, "ROOT", tmp_path)
    (tmp_path / "voicevote").mkdir()

    def of(**sources):
        for name, source in sources.items():
            (tmp_path / "voicevote" / f"{name}.py").write_text(source)
        digests._parse.cache_clear()
        return digests.code_digest("voicevote.a")

    yield of
    digests._parse.cache_clear()


def test_comments_docstrings_messages_and_layout_are_not_code(code_digest):
    plain = code_digest(a="def f():\n    return [1, 2]")
    assert code_digest(a='"""Doc."""\ndef f():\n    "Doc."\n    return [1,\n 2]  # why') == plain
    assert code_digest(a="def f():\n    return [1, 3]") != plain
    assert code_digest(a="raise E('one')") == code_digest(a="raise E('other')")


@pytest.mark.parametrize(
    "statement",
    ["import voicevote.b", "from voicevote import b", "def f():\n    from voicevote.b import x"],
)
def test_imports_are_followed_to_any_depth(code_digest, statement):
    before = code_digest(a=statement, b="from voicevote import a, c", c="x = 1", unused="x = 1")
    assert code_digest(unused="x = 2") == before
    assert code_digest(c="x = 2") != before


def test_a_digest_ignores_the_order_of_keys_but_not_swapped_values():
    assert digests.digest({"a": 1, "b": 2}) == digests.digest({"b": 2, "a": 1})
    assert digests.digest({"a": 1, "b": 2}) != digests.digest({"a": 2, "b": 1})


def test_a_stamp_notices_a_replacement_of_the_same_size_and_date(tmp_path):
    file = tmp_path / "file"
    file.write_text("one")
    before, date = digests.stamp([file]), file.stat()
    while file.stat().st_ctime_ns == date.st_ctime_ns:  # the file system's clock is coarse
        file.write_text("two")
    os.utime(file, ns=(date.st_atime_ns, date.st_mtime_ns))
    assert digests.stamp([file]) != before


def test_a_lazy_import_counts_as_code():
    assert "voicevote.model.tuned" in digests._parse("voicevote.model.predictor")[1]
