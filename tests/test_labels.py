import pytest

from voicevote.errors import InputError
from voicevote.labels import interpret


@pytest.mark.parametrize(
    ("names", "settings", "positive"),
    [
        (["ALS", "HC"], {}, "ALS"),
        (["Control", "dementia"], {}, "dementia"),
        (["0", "1"], {}, "1"),
        (["happy", "sad"], {}, None),
        (["control", "mci", "dementia"], {}, None),
        (["control", "mci", "dementia"], {"positive": "mci"}, "mci"),
    ],
)
def test_the_positive_label_is_never_a_guess(names, settings, positive):
    labels = interpret(names, settings)
    assert (None if labels.positive is None else labels.names[labels.positive]) == positive


def test_ordered_labels_take_their_number_or_their_step():
    numeric = interpret(["10", "2", "2,5"], {"order": "numeric"})
    assert (numeric.values, numeric.shown) == ([10, 2, 2.5], [1, 2, 0])
    assert interpret(["none", "bad"], {"order": ["none", "mild", "bad"]}).values == [2, 0]
    assert interpret(["0", "1", "2"], {}).values is None


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"positive": "ill"}, "the labels are 1, nan"),
        ({"order": "numeric"}, "List them"),
        ({"order": ["1", "2"]}, "lacks the label 'nan'"),
    ],
)
def test_a_setting_that_does_not_fit_the_labels_is_refused(settings, message):
    with pytest.raises(InputError, match=message):
        interpret(["1", "nan"], settings)
