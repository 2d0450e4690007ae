import numpy as np
import pandas as pd
import pytest

from support import predicted
from voicevote.evaluation import confounds, covariates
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


@pytest.mark.parametrize("sites", [8, 14])
def test_a_numbered_site_is_not_taken_for_a_quantity(manifest, sites):
    _, uar = scored(manifest.assign(site=(np.arange(PEOPLE) % sites).astype(str)), ["site"])
    assert uar.value["site alone"] == 1


@pytest.mark.parametrize("people", [20, 31, 40])
def test_leaving_one_speaker_out_makes_no_confound_of_a_column_that_says_nothing(manifest, people):
    sex = np.where(np.arange(people) // 2 % 2, "f", "m")
    few = manifest[:people].assign(fold=manifest.speaker, site="A", seconds=1.0, sex=sex)
    table, uar = scored(few, ["site", "duration", "sex"], "person_")
    assert list(uar.value[:2]) == list(table.value[table.metric == "person_auc"][:2]) == [0.5, 0.5]
    assert 0.2 < uar.value["sex alone"] < 0.6
    assert not confounds.warnings(table, "person_", 2)


def test_groups_merge_spellings_cut_ages_in_three_and_leave_names_out(manifest):
    groups = covariates.groups(
        manifest.assign(age=[f"{40 + n} years" for n in range(PEOPLE)]), None
    )
    assert list(groups) == ["age", "sex"]
    assert set(groups.sex) == {"female", "male", "(not given)"}
    assert list(groups.age[[19, 20, 38, 39]]) == [
        *("under 60", "60 to under 79", "60 to under 79", "79 and over")
    ]
    assert list(covariates.groups(manifest, ["Name", "duration"])) == ["name", "duration"]


def test_the_users_own_groups_stay_years_are_cut_and_couples_are_not_named(manifest):
    people = np.arange(PEOPLE)
    more = manifest[:24].assign(
        age=[f"{n % 6 + 2}0s" for n in people[:24]],
        born=(1930 + 2 * people[:24]).astype(str),
        surname=[f"Name {n // 2}" for n in people[:24]],
        accent=list("xyz" * 8),
    )
    groups = covariates.groups(more, None)
    assert list(groups) == ["age", "sex", "accent"]
    assert set(groups.age) == set(more.age)
    born = set(covariates.groups(more, ["born"]).born)
    assert born == {"under 1945", "1945 to under 1961", "1961 and over"}
