from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

from voicevote.audio import Source
from voicevote.converters.base import Clip
from voicevote.converters.targets import speaker_voices


def clips(**durations):
    return [
        Clip(f"{speaker}{index}", Source(Path()), speaker, seconds)
        for speaker, own in durations.items()
        for index, seconds in enumerate(own)
    ]


def test_targets_have_most_recordings_then_most_seconds_then_the_first_id():
    training = clips(e=[99], d=[1, 1], c=[1, 1], b=[2, 2], a=[9], z=[1, 1, 1])
    assert [voice.name for voice in speaker_voices(training, 5, 0)] == list("zbcde")


def test_a_listed_speaker_is_a_target_only_if_trained_on():
    assert [voice.speaker for voice in speaker_voices(clips(a=[1], b=[1]), ["b", "x"], 0)] == ["b"]


@given(st.permutations(clips(a=[7] * 40)))
def test_a_reference_is_at_most_two_minutes_whatever_the_order_of_files(shuffled):
    (voice,) = speaker_voices(shuffled, 1, 0)
    assert len(voice.reference) == 17
    assert voice.key == speaker_voices(clips(a=[7] * 40), 1, 0)[0].key
    assert voice.key != speaker_voices(shuffled, 1, 1)[0].key


def test_a_speakers_only_recording_is_their_reference_however_long():
    assert len(speaker_voices(clips(a=[300]), 1, 0)[0].reference) == 1


@given(st.lists(st.floats(0.1, 400), min_size=1), st.integers(0, 9))
def test_a_reference_has_a_minute_if_the_speaker_has(durations, seed):
    (voice,) = speaker_voices(clips(a=durations), 1, seed)
    seconds = [clip.seconds for clip in voice.reference]
    assert sum(seconds) > 60 or len(seconds) == len(durations)
    assert sum(seconds[:-1]) <= 120
