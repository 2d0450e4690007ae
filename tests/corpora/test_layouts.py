import pytest

from voicevote import config, corpora
from voicevote.errors import InputError


@pytest.fixture
def read(tmp_path):
    def read(format, *names):
        for name in names:
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).touch()
        settings = config.resolve({"corpus": {"format": format, "path": str(tmp_path)}})
        return [(r.speaker, r.label, r.fold) for r in corpora.load(settings["corpus"])[0]]

    return read


def test_folders_take_any_ending_and_skip_hidden_files(read):
    names = ["sad/01/a.WAV", "sad/01/._a.WAV", "calm/1/day 2/b.mp3", ".trash/x/c.wav", "notes.txt"]
    assert read("folders", *names) == [("1", "calm", ""), ("01", "sad", "")]


def test_folders_list_a_phone_recording_so_that_it_is_not_dropped(read):
    assert len(read("folders", "a/1/x.wav", "b/2/y.wav", "b/2/z.m4a")) == 3


def test_ravdess_has_the_folds_of_emobox(read):
    names = ["Actor_01/03-01-05-01-02-01-01.wav", "Actor_22/03-01-08-02-01-02-22.wav"]
    assert read("ravdess", *names) == [("01", "angry", "1"), ("22", "surprised", "6")]


def test_emodb_reads_german_initials_and_leaves_one_speaker_out(read):
    found = read("emodb", "wav/03a01Fa.wav", "wav/08b10Ac.wav", "lablaut/03a01Fa.lablaut")
    assert found == [("03", "happiness", "03"), ("08", "fear", "08")]


def test_minsk_keeps_people_with_the_same_id_apart(read):
    found = read("minsk-als", "ALS/024_a.wav", "HC/024_i.wav")
    assert found == [("ALS-024", "ALS", ""), ("HC-024", "HC", "")]


@pytest.mark.parametrize(
    ("format", "names", "message"),
    [
        ("folders", ["sad/a.wav"], "sad/a.wav: not inside label/speaker/"),
        ("ravdess", ["03-02-05-01-02-01-01.wav"], "not named like RAVDESS speech"),
        ("ravdess", [f"{copy}/03-01-05-01-02-01-01.wav" for copy in "ab"], "already listed"),
        ("emodb", ["wav/take1.wav"], "not named like EmoDB"),
        ("minsk-als", ["008_a.wav"], "not named like the Minsk corpus"),
        ("folders", ["a/1/caf\udce9.wav"], "not UTF-8"),
        ("cremad", ["AudioWAV/1001_DFA_ANG.wav"], "not named like CREMA-D"),
        ("iemocap", ["a.wav"], "no folders Session1 to Session5"),
        ("iemocap", ["Session2/sentences/wav/a.wav"], "Session2 needs both"),
        ("adress", ["train/cc/S001.wav"], "not inside Full_wave_enhanced_audio/"),
        ("als-tdi", ["Patient_1/01132019093000_4.wav"], "not named Patient_<n>/<YYYYMMDD"),
        ("als-tdi", ["Patient_1/Patient_1_01132019093000_recording.wav"], "format csv"),
        ("kaldi", ["utt2spk"], "wav.scp cannot be read"),
        ("emodb", [], "no recordings"),
    ],
)
def test_a_stray_file_is_an_error(read, format, names, message):
    with pytest.raises(InputError, match=message):
        read(format, *names)
