import pandas as pd
import pytest

from voicevote.errors import InputError
from voicevote.finetune.lesson import Lesson
from voicevote.finetune.schedule import decay
from voicevote.finetune.training import Example, steps
from voicevote.fits import Fit


def lesson(said, voices=("",), targets=(), val=(), refused=(), seed=0):
    """`said` has each speaker's labels as letters. A key is voice/speaker/label."""
    rows = [
        (speaker, label, "val" if speaker in val else "train")
        for speaker, labels in said.items()
        for label in labels
    ]
    table = pd.DataFrame([*rows, ("t", "z", "test")], columns=["speaker", "label", "fold"])
    keys = {
        voice: [
            "" if voice == speaker and speaker in refused else f"{voice}/{speaker}/{label}"
            for speaker, label in zip(table.speaker, table.label, strict=True)
        ]
        for voice in voices
    }
    fit = Fit("key", "test", list(voices), list(voices))
    return Lesson.of(table, fit, keys, {*targets, *voices}, seed)


def speakers(examples):
    return {key.split("/")[1] for example in examples for key in example.keys}


def test_the_rate_falls_after_each_epoch_that_does_not_beat_the_one_before():
    # Error rates: 50 %, 40 % (better), 39.95 % (by only 0.125 %), 60 % (worse),
    # 45 % (better, though not the best), 0 % (better), 0 % (no better).
    accuracies = [0.5, 0.6, 0.6005, 0.4, 0.55, 1.0, 1.0]
    factors = [decay(accuracies[:count]) for count in range(8)]
    assert factors == pytest.approx([1, 1, 1, 0.9, 0.81, 0.81, 0.81, 0.729])


def test_an_epoch_has_each_recording_once_and_in_a_voice_of_its_own():
    examples = [Example([f"a{n}", f"b{n}"], n) for n in range(30)]
    first, second = (steps(examples, 4, 0, epoch) for epoch in (1, 2))
    assert first == steps(examples, 4, 0, 1) != steps(examples, 4, 1, 1)
    assert [len(step.keys) for step in first] == [4] * 7 + [2]
    pairs = [pair for step in first for pair in zip(step.labels, step.keys, strict=True)]
    assert [key[1:] for _, key in sorted(pairs)] == [str(n) for n in range(30)]
    assert {key[0] for _, key in pairs} == {"a", "b"}
    assert {key for _, key in pairs} != {key for step in second for key in step.keys}


def test_held_out_speakers_are_stratified_seeded_and_not_trained_on():
    said = {f"s{n:02}": "a" if n < 40 else "b" for n in range(60)}
    chosen = lesson(said)
    assert [said[speaker] for speaker in chosen.validators] == list("aaaaaabbb")
    assert speakers(chosen.validation) == set(chosen.validators)
    assert speakers(chosen.training) == set(said) - set(chosen.validators)
    assert chosen == lesson(said) != lesson(said, seed=1)
    assert (chosen.classes, chosen.test) == (["a", "b"], [["/t/z"]])


@pytest.mark.parametrize("seed", range(4))
def test_a_folds_voices_hold_out_the_same_speakers_and_never_their_own(seed):
    said = dict.fromkeys("cdefgh", "ab")
    for voices in [*"cdefg", "cdefg"]:
        assert lesson(said, voices, "cdefg", seed=seed).validators == ["h"]

    # Where every speaker is a target, only one voice has to differ.
    pooled = lesson(said, "cdefgh", seed=seed)
    [common] = pooled.validators
    for voice in said:
        assert (lesson(said, voice, said, seed=seed).validators == [common]) == (voice != common)
    assert {key[0] for example in pooled.validation for key in example.keys} == set(said) - {common}


@pytest.mark.parametrize("seed", range(4))
def test_a_class_stays_in_training_if_it_can(seed):
    assert lesson({"d": "abc", "e": "ab", "f": "ab"}, seed=seed).classes == list("abc")
    # The target's only recording is not there to teach its class.
    said = {"c": "a", "d": "a", "e": "b", "f": "b"}
    chosen = lesson(said, "c", refused="c", seed=seed)
    assert chosen.classes == list("ab")
    assert "c" not in speakers(chosen.training)
    assert lesson({"e": "abc", "f": "ad"}, seed=seed).validators == ["f"]


def test_a_recording_that_one_voice_refuses_is_pooled_from_the_others():
    chosen = lesson({"c": "a", "d": "b", "v": "ab"}, "cd", val="v", refused="cd")
    assert chosen.training == [Example(["d/c/a"], 0), Example(["c/d/b"], 1)]


def test_a_val_part_is_used_as_it_is():
    chosen = lesson({"d": "ab", "v": "bc"}, val="v")
    assert speakers(chosen.training) == {"d"}
    assert chosen.validation == [Example(["/v/b"], 1), Example(["/v/c"], -1)]


@pytest.mark.parametrize("said", [{"c": "ab"}, {"c": "a", "d": "b"}])
@pytest.mark.parametrize("voice", ["", "c"])
def test_too_few_speakers_are_refused(said, voice):
    with pytest.raises(InputError, match="too few training speakers"):
        lesson(said, [voice])
