import pytest

import miniatures
from support import listing, vowel, write_manifest, write_wave
from voicevote.config import experiments, resolve
from voicevote.errors import InputError
from voicevote.study import Study

DEMO = {"corpus": {"format": "demo"}}


def test_an_experiment_merges_sections_but_gives_a_split_or_another_corpus_whole():
    top = {
        "name": "all",
        "corpus": {"format": "csv", "path": "a.csv", "encoding": "cp1252"},
        "split": {"column": "fold"},
        "features": {"model": "m", "layers": [1, 2]},
    }
    other = {"format": "emodb"}
    entries = [
        {"corpus": {"path": "b.csv"}, "features": {"layers": [3]}},
        {"corpus": other, "split": {"folds": 3}},
    ]
    name, (first, second) = experiments({**top, "experiments": entries})
    assert name == "all"
    assert first == {
        "corpus": {"format": "csv", "path": "b.csv", "encoding": "cp1252"},
        "split": {"column": "fold"},
        "features": {"model": "m", "layers": [3]},
    }
    assert (second["corpus"], second["split"]) == (other, {"folds": 3})


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({**DEMO, "experiments": [{}, {"seed": 1}]}, "results/demo would be written 2 times"),
        ({**DEMO, "name": "A", "experiments": [{"name": "a"}]}, "a name of its own"),
        ({**DEMO, "experiments": [{"name": "a", "sede": 1}]}, r"(?s)Experiment a: .*mean 'seed'"),
        ({**DEMO, "experiments": ["a"]}, "experiments: 'a' is not of type 'object'"),
        ({**DEMO, "experiments": [{"pathvars": {}}]}, "pathvars belongs at the top level"),
        ({"experiments": [{"corpus": {"format": "adress", "path": None}}]}, "Fill in corpus.path"),
        ({**DEMO, "converters": ["subspace"], "classifier": {"kind": "finetune"}}, "frozen"),
    ],
)
def test_a_mistake_is_named_while_planning(config, message):
    with pytest.raises(InputError, match=message):
        Study(config, "results")


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"confounds": ["age"]}, "confounds: the corpus has no further column 'age'"),
        ({"report": {"by": ["sex"]}}, "report.by: .* choose from fold, duration"),
        ({"labels": {"order": "numeric"}}, "labels.order is numeric"),
    ],
)
def test_columns_and_labels_are_checked_while_planning(corpus, settings, message):
    with pytest.raises(InputError, match=message):
        Study({**write_manifest(corpus, listing(corpus)), **settings}, "results")


@pytest.mark.parametrize(
    ("targets", "said"),
    [
        (4, "6 conversions of the corpus, one for each target voice, shared by 3 folds of 4"),
        (1, "up to 3 conversions"),
        (["s01", "s02"], "2 conversions"),
    ],
)
def test_the_outline_counts_each_voice_once(corpus, targets, said):
    config = {
        **write_manifest(corpus, listing(corpus)),
        "converters": ["world"],
        "targets": targets,
    }
    assert f"  world: {said}" in Study(config, "results").outline()


def test_an_edit_to_the_test_corpus_is_noticed_beside_a_corpus_that_is_not_there_yet(corpus):
    config = {**DEMO, "test_corpus": {"format": "folders", "path": str(corpus), "prefix": "x"}}
    before = Study(config, "results").plans["demo"].jobs["manifest"]
    write_wave(corpus / "tense/s01/take1.flac", vowel())
    assert Study(config, "results").plans["demo"].jobs["manifest"] != before


def test_an_experiment_can_undo_what_the_top_level_set():
    top = {"corpus": {"format": "demo", "relabel": {"a": "b"}}, "test_corpus": {"format": "emodb"}}
    _, [entry] = experiments(
        {**top, "experiments": [{"corpus": {"relabel": {}}, "test_corpus": None}]}
    )
    assert entry == {"corpus": {"format": "demo", "relabel": {}}}


def test_als_scores_stay_ordered_while_they_are_numbers():
    corpus = {"format": "als-tdi", "path": "x"}
    assert resolve({"corpus": {**corpus, "relabel": {0: None}}})["labels"] == {"order": "numeric"}
    assert resolve({"corpus": {**corpus, "relabel": {0: "low"}}})["labels"] == {}


def test_labels_that_yaml_reads_as_numbers_can_be_renamed(tmp_path):
    relabel = {0: "low", 1: "low", "2": "low", 3: "high", 4: "high"}
    corpus = {"format": "als-tdi", "path": str(miniatures.als_tdi(tmp_path)), "relabel": relabel}
    [plan] = Study({"corpus": corpus}, "results").plans.values()
    assert {recording.label for recording in plan.listing.recordings} == {"low", "high"}
