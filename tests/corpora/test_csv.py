import unicodedata
from datetime import time, timedelta
from math import inf

import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from voicevote import config, corpora, limits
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
        (CLEAN + "in/c.wav,#REF!,NA\n", "line 4: the speaker is #REF!, which a failed formula"),
        (CLEAN + "in/x.wav,8,NA\n", "line 4: there is no file .*x.wav"),
        (CLEAN + "in/b.wav,7,None\n", r"line 4: in/b.wav is already listed \(line 3\)"),
        (CLEAN + "in/c.wav,8,sad,angry\n", "line 4: more cells"),
        (CLEAN + "in/c.wav,8,na\n", r"labels 'NA' \(line 2\) and 'na' \(line 4\)"),
        (CLEAN.replace("NA", '"NA') + "in/c.wav,8,sad\n", "line 2.*quote"),
        (CLEAN + "in/c.wav,7.0,NA\n", "speakers '7' .* and '7.0'"),
        (CLEAN + "in/c.wav,7\u200b,NA\n", r"speakers '7' .* and '7\\u200b'"),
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
def test_a_time_span_is_read_as_pandas_and_python_write_it(span):
    for text in (pd.Timedelta(span), span, span.total_seconds()):
        assert times.spans("0", str(text)) == ((0, span.total_seconds()),)


def test_an_accent_finds_its_file_in_either_of_its_two_spellings(read):
    assert read(unicodedata.normalize("NFD", CLEAN))[1].file.name == "é a.wav"
    mixed = CLEAN.replace("NA", "gêné") + unicodedata.normalize("NFD", "in/c.wav,8,gêné\n")
    assert {recording.label for recording in read(mixed)} == {"gêné", "None"}


def test_a_workbook_reads_as_it_is_shown(read, tmp_path):
    def load(name="list.XLSX"):
        book.save(tmp_path / name)
        corpus = {"format": "csv", "path": str(tmp_path / name)}
        return corpora.load(config.resolve({"corpus": corpus})["corpus"])[0]

    book = openpyxl.Workbook()
    book.active.append(["Notes on the study"])
    sheet = book.create_sheet("Recordings")
    for row in [
        ["Study 3"],
        [],
        [None, "File", " speaker", "LABEL", "start", "end"],
        [None, "in\\é a.wav", 7, "NA"],
        [None, "in/b.wav", 7.0, True, 0.5, time(0, 1, 2)],
    ]:
        sheet.append(row)
    sheet["C4"].number_format = "000"
    assert fields(load()) == [("in/b.wav@0.5-62.0", "7", "TRUE"), ("in/é a.wav", "007", "NA")]

    copy = book.copy_worksheet(sheet)
    with pytest.raises(InputError, match="sheets 'Recordings' and 'Recordings Copy'"):
        load()
    copy.sheet_state, sheet["D5"] = "hidden", "=1/0"
    with pytest.raises(InputError, match="row 5: no label"):
        load()
    with pytest.raises(InputError, match=r"Save it as \.xlsx"):
        load("list.xls")


def test_a_corpus_past_a_limit_is_refused(read, monkeypatch):
    with pytest.raises(InputError, match="302 different labels, and the limit is 200"):
        read(CLEAN + "".join(f"in/c.wav,8,{n / 7}\n" for n in range(300)))
    monkeypatch.setattr(limits, "RECORDINGS", 2)
    with pytest.raises(InputError, match="over 2 recordings"):
        read(CLEAN + "in/c.wav,8,NA\n")
    monkeypatch.setattr(limits, "TABLE_MEGABYTES", 0)
    with pytest.raises(InputError, match="the limit for a table"):
        read(CLEAN)
