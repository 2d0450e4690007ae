import base64
import io
import shutil
from html.parser import HTMLParser
from xml.etree import ElementTree

import numpy as np
import pytest
import soundfile

from support import listing, run_stages, write_manifest
from voicevote import config, evaluation
from voicevote.digests import file_digest
from voicevote.stages import probes, report

HOSTILE = '<script src="//x">$\\a^$ 中'


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(path.read_text())

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data

    def embedded(self, wanted):
        sources = [own["src"] for tag, own in self.tags if tag == wanted]
        return [base64.b64decode(source.split(",")[1]) for source in sources]


@pytest.fixture
def make(corpus, small_whisper, tmp_path):
    def make(rows, **settings):
        settings |= {**write_manifest(corpus, rows), "features": {"model": str(small_whisper)}}
        folder, resolved = tmp_path / "run", config.resolve(settings)
        run_stages(folder, **settings)
        names = resolved["converters"]
        probes.run(
            *(folder / name for name in ("manifest", "encoder")),
            *([folder / f"{name}-{kind}" for name in names] for kind in ("voices", "features")),
            *(folder / name for name in ("store", "probes", "probes.csv")),
            names,
            seed=0,
        )
        report.run(
            *(folder / name for name in ("manifest", "predictions", "people")),
            [folder / f"{name}.parquet" for name in evaluation.TABLES],
            *(
                folder / name
                for name in ("probes", "encoder", "checkpoints", "report.html", "figures")
            ),
            resolved,
            {"vote": "c0de"},
            conversions=[folder / f"{name}-audio" for name in resolved["converters"]],
            audio_stores=[folder / "store"],
        )
        return Page(folder / "report.html")

    return make


def test_the_page_is_whole_offline_and_safe_to_share(make, corpus, small_whisper, tmp_path, caplog):
    rows = [
        {
            **row,
            "label": HOSTILE if row["speaker"] < "s04" else "control",
            "speaker": HOSTILE + row["speaker"],
            f"../site {HOSTILE}": HOSTILE * (1 + (row["fold"] > 0)),
            "name": f"Private {row['speaker']}",
        }
        for row in listing(corpus)
    ]
    shutil.copy(corpus / "tense/s01/take1.flac", corpus / "tense/s01/take2.flac")
    page = make(rows, checkpoints={"mirror": "https://private:private@127.0.0.1/a?private"})
    assert "…/take1.flac, …/take2.flac are the same audio" in page.text
    assert "https://127.0.0.1/a" in page.text
    assert page.text.index("Did conversion help?") < page.text.index("UAR per person is ")
    assert f"Sensitivity is the recall of “{HOSTILE}”" in page.text
    assert file_digest(small_whisper / "model.safetensors") in page.text
    assert "private" not in page.text.casefold()

    assert not {"script", "link", "audio"} & {tag for tag, _ in page.tags}
    links = [own[key] for _, own in page.tags for key in ("src", "href") if key in own]
    assert all(link.startswith(("data:image/svg+xml", "#")) for link in links)
    texts = ["".join(ElementTree.fromstring(svg).itertext()) for svg in page.embedded("img")]
    assert any("<script src" in text for text in texts)

    figures = sorted((tmp_path / "run/figures").iterdir())
    assert [figure.stem for figure in figures] == [
        *("bounds", "calibration", "confusion-auto", "confusion-none", "confusion-warp"),
        *("decimation-label", "decimation-speaker", "differences", "distortion-warp"),
        *("groups-1-site-script-src-x-a", "layers-label", "layers-speaker", "roc", "scores"),
        *("speakers", "targets"),
    ]
    assert "findfont" not in caplog.text
    assert len(texts) == len(figures)
    assert all(figure.read_bytes().startswith(b"%PDF") for figure in figures)


def test_audio_is_embedded_when_asked_for_and_the_page_says_so(make, corpus):
    page = make(listing(corpus), converters=["warp"], report={"audio": 2})
    seconds = [soundfile.info(io.BytesIO(flac)).duration for flac in page.embedded("audio")]
    assert len(seconds) == 6
    assert np.ptp(seconds[:3]) > 0.05  # the original, and two other speeds
    assert "holds recordings of people's voices" in page.text
    assert "Add none to the converters" in page.text


def test_one_test_speaker_with_one_label_still_gets_a_page(make, corpus):
    rows = [
        {**row, "fold": "test" if row["speaker"] == "s01" else "train"}
        for row in listing(corpus)
        if row["speaker"] != "s01" or row["label"] == "tense"
    ]
    page = make(rows, converters=["none", "subspace"], labels={"positive": "weary"}, confounds=[])
    assert "With enrolment: there is no telling." in page.text
    assert "nothing was voted on" in page.text
