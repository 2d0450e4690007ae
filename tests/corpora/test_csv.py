from datetime import timedelta
from math import inf

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from voicevote import config, corpora
from voicevote.corpora import times
from voicevote.errors import InputError

CLEAN = "file,speaker,label\nin/é a.wav,007,NA\nin/b.wav,7,None\n"
TIMED = CLEAN.replace("label", "label,start,end").replace(",", ";")
EXPECTED = [("in/b.wav", "7", "None"), ("in/é a.wav", "007", "NA")]


@pytest.fixture
def read(tmp_path):
    (tmp_path / "in").mkdir()
    for name in ("é a.wav", "b.wav", "c.wav"):
        (tmp_path / "in" / name).touch()

    def read(text, saved_as="utf-8", **settings):
        path = tmp_path / "list.csv"
        path.write_bytes(text.encode(saved_as))
        resolved = config.resolve({"corpus": {"format": "csv", "path": str(path), **settings}})
        return corpora.load(resolved["corpus"])[0]

    return read


def fields(recordings):
    return [(r.utterance, r.speaker, r.label) for r in recordings]


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " , "),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "\n\n,,\n"),
        CLEAN.replace("\n", ",,\n"),
        CLEAN.replace("/", "\\"),
        CLEAN.replace("in/", "./in/"),
        CLEAN.replace("file,speaker,label", 'File, "SPEAKER",Label'),
        "\ufeff" + CLEAN,
        "Study 3, spring\n\n" + CLEAN.replace(",", ";"),
        "sep=;\n" + CLEAN.replace(",", ";"),
        CLEAN + "file,speaker,label\n",
    ],
)
def test_a_manifest_reads_the_same_however_it_was_saved(read, text):
    assert fields(read(text)) == EXPECTED


def test_columns_can_have_other_names_and_the_rest_are_kept(read):
    text = "Path,who,mood,Sex\nin/b.wav,a,1,f\nin/c.wav,b,2\n"
    first, second = read(text, columns={"file": "path", "speaker": "Who", "label": "mood"})
    assert (first.label, first.columns, second.columns) == ("1", {"sex": "f"}, {"sex": ""})


def test_another_encoding_is_asked_for_and_not_guessed(read):
    with pytest.raises(InputError, match=r"corpus\.encoding"):
        read(CLEAN, "cp1252")
    assert fields(read(CLEAN, "cp1252", encoding="cp1252")) == EXPECTED


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN.replace("label", "mood"), "no column 'label'.*mood"),
        ("", "no column"),
        ("file,speaker,label\n", "no recordings"),
        (CLEAN + "in/c.wav,8,\n", "line 4: no label"),
        (CLEAN + "in/x.wav,8,NA\n", "line 4: there is no file .*x.wav"),
        (CLEAN + "in/b.wav,7,None\n", r"line 4: in/b.wav is already listed \(line 3\)"),
        (CLEAN + "in/c.wav,8,sad,angry\n", "line 4: more cells"),
        (CLEAN + "in/c.wav,8,na\n", r"labels 'NA' \(line 2\) and 'na' \(line 4\)"),
        (CLEAN.replace("NA", '"NA') + "in/c.wav,8,sad\n", "line 2.*quote"),
        (CLEAN + "in/c.wav,7.0,NA\n", "speakers '7' .* and '7.0'"),
        (CLEAN + "in/c.wav,8,None.\n", "labels 'None' .* and 'None.'"),
        (CLEAN.replace("None", "NA"), "only one label"),
        (CLEAN.replace("007", "7"), "only one speaker"),
        (CLEAN.replace("label", "label,Label"), "'label' appears more than once"),
        (CLEAN.replace("label", "label,start,duration"), "needs start and end"),
        (TIMED + "in/c.wav;8;NA;2;1,5\n", "line 4: the end, 1,5, is not after the start, 2"),
        (TIMED + "in/c.wav;8;NA;0;0\n", "line 4: the end, 0, is not after"),
        (TIMED + "in/c.wav;8;NA;;2\n", "line 4: an end, but no start"),
        (TIMED + "in/c.wav;8;NA;-1;2\n", "line 4: '-1' is no time"),
        (TIMED + "in/c.wav;8;NA;0;01:30\n", "line 4: '01:30' is no time"),
        (TIMED + "in/b.wav;8;NA;0;NaT\n", r"line 4: in/b.wav is already listed \(line 3\)"),
    ],
)
def test_a_problem_is_named_with_its_line(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_an_open_quote_in_any_column_cannot_swallow_rows(read):
    text = 'file,speaker,label,note\nin/b.wav,a,x\nin/c.wav,b,y,"said\nin/é a.wav,c,x\n'
    with pytest.raises(InputError, match=r"line 3.*quote"):
        read(text)


def test_all_problems_are_listed_at_once(read):
    with pytest.raises(InputError, match=r"(?s)line 4.*line 5"):
        read(CLEAN + "in/c.wav,,x\nin/x.wav,8,x\n")


@pytest.mark.parametrize(
    ("cells", "span"),
    [
        ("1.5;62", (1.5, 62)),
        ("1,5;6,2E+01", (1.5, 62)),
        ("00:00:01.5;01:02.0", (1.5, 62)),
        ("0 days 00:00:01.500000;NaT", (1.5, inf)),
        ("0;1 days 01:01:01", (0, 90061)),
    ],
)
def test_a_file_may_be_listed_again_with_other_times(read, cells, span):
    whole, part, _ = read(f"{TIMED}in/b.wav;7;NA;{cells}\n")
    assert (whole.spans, part.spans, part.columns) == ((), (span,), {})


@given(st.timedeltas(timedelta(microseconds=1), timedelta(days=3)))
def test_a_time_span_is_read_as_pandas_and_python_write_it(time):
    for text in (pd.Timedelta(time), time, time.total_seconds()):
        assert times.spans("0", str(text)) == ((0, time.total_seconds()),)
