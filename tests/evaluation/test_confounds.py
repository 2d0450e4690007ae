import numpy as np
import pandas as pd
import pytest

from support import predicted
from voicevote.evaluation import columns, confounds
from voicevote.evaluation.trial import Trial
from voicevote.labels import Labels

PEOPLE = 60


@pytest.fixture
def manifest():
    """Those with the label b are older. Nothing else tells them apart."""
    rng, ill = np.random.default_rng(0), np.arange(PEOPLE) % 2
    ids = np.arange(PEOPLE).astype(str)
    return pd.DataFrame(
        {
            **dict.fromkeys(["utterance", "file", "speaker"], ids),
            "label": np.where(ill, "b", "a"),
            "fold": (np.arange(PEOPLE) % 5).astype(str),
            "seconds": rng.uniform(2, 5, PEOPLE),
            "age": [f"{age:.1f}".replace(".", ",") for age in rng.normal(55 + 20 * ill, 4)],
            "sex": rng.choice(["Female", "female ", "male", "NA"], PEOPLE),
            "name": np.char.add("Name ", ids),
        }
    )


def scored(manifest, names=None, prefix=""):
    perfect = np.eye(2)[(manifest.label == "b").astype(int)]
    rows = predicted(manifest.label, [perfect], converter="none")
    table = confounds.score(manifest, names, Trial.of(rows, Labels(["a", "b"]), 0), prefix)
    return table, table[table.metric == f"{prefix}uar"].set_index("baseline")


@pytest.mark.parametrize("prefix", ["", "person_"])
def test_a_confound_is_exposed_and_other_columns_are_not(manifest, prefix):
    table, uar = scored(manifest, prefix=prefix)
    assert list(uar.index) == ["age alone", "sex alone", "duration alone", "all columns together"]
    assert uar.value["age alone"] > 0.9
    np.testing.assert_allclose(uar.delta, uar.value - 1)
    [warning] = confounds.warnings(table, prefix, 2)
    assert "age alone" in warning


def test_a_column_that_names_each_speaker_predicts_nothing_and_an_empty_one_is_left_out(manifest):
    _, uar = scored(manifest.assign(site=""), ["Name", "site"])
    assert uar.value.to_dict() == {"Name alone": 0.5}


def test_a_column_that_the_test_speakers_lack_gives_no_all_clear(manifest):
    tested = manifest.fold == "0"
    fixed = manifest.assign(
        fold=np.where(tested, "test", "train"), age=manifest.age.mask(tested, "")
    )
    assert scored(fixed, ["age"])[0].empty


def test_a_numbered_site_is_not_taken_for_a_quantity(manifest):
    _, uar = scored(manifest.assign(site=(np.arange(PEOPLE) % 8).astype(str)), ["site"])
    assert uar.value["site alone"] == 1


def test_groups_merge_spellings_cut_ages_in_three_and_leave_names_out(manifest):
    groups = columns.groups(manifest.assign(age=[f"{40 + n} years" for n in range(PEOPLE)]), None)
    assert list(groups) == ["age", "sex"]
    assert set(groups.sex) == {"female", "male", "(not given)"}
    assert list(groups.age[[19, 20, 38, 39]]) == [
        *("under 60", "60 to under 79", "60 to under 79", "79 and over")
    ]
    assert list(columns.groups(manifest, ["Name", "duration"])) == ["name", "duration"]
