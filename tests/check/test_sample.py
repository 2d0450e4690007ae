import numpy as np
import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

from voicevote.check import sample

RECORDINGS = st.lists(st.tuples(st.sampled_from("abcd"), st.floats(0.01, 600)), min_size=1)


def manifest(recordings):
    table = pd.DataFrame(recordings, columns=["speaker", "seconds"])
    return table.assign(content=table.index.astype(str))


@given(RECORDINGS, st.integers(1, 10))
def test_the_probe_learns_every_speaker_and_from_nothing_that_it_is_asked_about(recordings, count):
    table = sample.shuffled(manifest(recordings), 0)
    heard = sample.excerpts(table, count)
    assert heard.speaker.nunique() == min(count, table.speaker.nunique())
    assert (heard.share * heard.seconds <= sample.EXCERPT_SECONDS + 1e-9).all()

    lessons = sample.lessons(table, heard, set(heard.speaker))
    shares, seconds = heard.set_index("content").share, table.set_index("content").seconds
    assert all(shares.get(span.key, 0) <= span.start < span.stop <= 1 for span in lessons)
    learnt = pd.Series([(span.stop - span.start) * seconds[span.key] for span in lessons])
    totals = learnt.groupby(np.array(list(lessons.values()))).sum()
    assert set(totals.index) == set(heard.speaker)
    assert totals.max() <= sample.LESSON_SECONDS + 1e-9


@given(RECORDINGS)
def test_the_sample_does_not_depend_on_the_order_of_rows(recordings):
    table = manifest(recordings)
    forth, back = (sample.excerpts(sample.shuffled(t, 0), 5) for t in (table, table[::-1]))
    pd.testing.assert_frame_equal(forth, back)


@given(st.integers(1, 50), st.floats(0, 1), st.floats(0, 1))
def test_a_span_is_never_empty(length, start, stop):
    assert len(sample.Span("", *sorted([start, stop])).cut(np.zeros(length)))
