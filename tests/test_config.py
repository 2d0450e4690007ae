import pytest
import yaml

from support import ROOT
from voicevote import config
from voicevote.classifiers import CLASSIFIERS
from voicevote.converters import CONVERTERS
from voicevote.corpora import FORMATS
from voicevote.errors import InputError
from voicevote.evaluation.metrics import BASIC

CORPUS = {"format": "csv", "path": "data/My corpus.csv"}
SETTINGS = yaml.safe_load(config.SCHEMA.read_text())["properties"]


def test_defaults_suit_a_real_corpus():
    resolved = config.resolve({"corpus": CORPUS, "features": None})
    assert resolved["name"] == "My-corpus"
    assert resolved["features"]["model"] == "openai/whisper-base"
    assert resolved["converters"] == ["none", "warp"]
    assert resolved["corpus"]["columns"] == {"file": "file", "speaker": "speaker", "label": "label"}


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"clasifier": {}}, "clasifier: unknown setting; did you mean 'classifier'"),
        ({"features": {"modle": "x"}}, "features.modle: unknown setting; did you mean 'model'"),
        (
            {"classifier": {"kind": "SVM"}},
            "classifier.kind: 'SVM' is not known; did you mean 'svm'",
        ),
        ({"classifier": "svm"}, "classifier: 'svm' is not of type 'object'"),
        ({"classifier": {"c": float("nan")}}, "classifier.c"),
        ({"converters": ["none", "wrap"]}, "converters: 'wrap' is not known; did you mean 'warp'"),
        ({"converters": [None]}, "did you mean 'none'"),
        ({"converters": []}, "converters"),
        ({"targets": 0}, "targets: 0 is less than"),
        ({"targets": 2.5}, "targets: 2.5"),
        ({"targets": [1]}, "targets: 1 must be text; put it in quotes"),
        ({"features": {"layers": "last"}}, "features.layers: give early, half, all, or a list"),
        ({"features": {"padded": "maybe"}}, "features.padded"),
        ({"split": {"folds": 3, "column": "f"}}, "split: give column or folds, not both"),
        ({"name": "../up"}, "name: use up to 100 letters"),
        ({"pathvars": {"result": "x"}}, "pathvars: 'result' is not known; did you mean 'results'"),
        ({"name": "_store"}, "name: use up to 100 letters"),
        ({"corpus": {"format": "csv"}}, "corpus: this format needs a path"),
        ({"corpus": {"format": "demo", "path": "x"}}, "takes no path"),
        ({"corpus": {"format": "emodb", "url": "file:///x"}}, "corpus.url"),
    ],
)
def test_a_mistake_is_named(settings, message):
    with pytest.raises(InputError, match=message):
        config.resolve({"corpus": CORPUS, **settings})


def test_all_mistakes_are_listed_at_once():
    with pytest.raises(InputError, match=r"(?s)metric.*seed"):
        config.resolve({"corpus": CORPUS, "seed": -1, "metric": "auc"})


def test_values_from_the_command_line_are_read_by_their_type():
    typed = {"classifier": {"c": "1e-3"}, "features": {"padded": "True", "layers": ["1", "-1"]}}
    resolved = config.resolve({"corpus": CORPUS, "targets": ["007"], **typed})
    assert resolved["classifier"]["c"] == 0.001
    assert resolved["features"]["padded"] is True
    assert resolved["features"]["layers"] == [1, -1]
    assert resolved["targets"] == ["007"]


def test_the_schema_offers_exactly_what_is_registered():
    assert set(SETTINGS["corpus"]["properties"]["format"]["enum"]) == set(FORMATS)
    assert set(SETTINGS["converters"]["items"]["enum"]) == set(CONVERTERS)
    assert set(SETTINGS["classifier"]["properties"]["kind"]["enum"]) == {*CLASSIFIERS, "finetune"}
    assert set(SETTINGS["metric"]["enum"]) == set(BASIC)


@pytest.mark.parametrize("file", sorted(ROOT.glob("config/*.yaml")), ids=lambda file: file.name)
def test_the_shipped_configs_are_valid(file):
    written = yaml.safe_load(file.read_text())
    for entry in config.experiments(written)[1] if "experiments" in written else [written]:
        if entry["corpus"].get("path", "") is None:
            entry["corpus"]["path"] = "somewhere"
        assert config.resolve(entry)["name"] == entry["name"]


def test_a_name_may_have_accents_as_macos_writes_them():
    assert config.resolve({"corpus": CORPUS, "name": "e\u0301tude"})["name"] == "\xe9tude"
    assert config.resolve({"corpus": CORPUS | {"path": "e\u0301te.csv"}})["name"] == "\xe9te"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("seed: 1\nname: a\nseed: 2", "seed is set twice, in lines 1 and 3"),
        ("experiments:\n- features: {trim: true,\n    trim: false}", "trim .* lines 2 and 3"),
        ('{"seed": 1, "seed": 1}', "seed is set twice"),
    ],
)
def test_a_key_that_is_set_twice_is_refused(tmp_path, text, message):
    (file := tmp_path / "my.yaml").write_text(text)
    with pytest.raises(InputError, match=message):
        config.check_files([file])
