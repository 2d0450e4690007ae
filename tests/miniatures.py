"""Tiny corpora in the layouts of the real ones, with their traps.

Each function fills a folder and returns the value for `corpus.path`.
"""

import zlib

import numpy as np

from support import vowel, write_wave

FORMANTS = [(730, 1090), (270, 2290), (530, 1840), (300, 870), (570, 840), (440, 1400)]
COMPANION = b"\0\5\26\7\0\2\0\0Mac OS X        \xff\xfe"  # what macOS leaves beside a file


def speech(speaker, kind, take="", seconds=0.4):
    """A vowel for each kind, at a pitch for each speaker. No two takes are alike."""
    seed = zlib.crc32(f"{speaker} {kind} {take}".encode())
    f0 = 110 + zlib.crc32(speaker.encode()) % 110 + seed % 100 / 20
    return vowel(f0, (*FORMANTS[kind], 2600), seconds, seed)


def write(path, *lines):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")


def companion(file):
    file.with_name(f"._{file.name}").write_bytes(COMPANION)


def iemocap(folder):
    """Ten speakers with `ang`, `hap`, `neu` and `sad`, and in each session `exc`, `fru`, `xxx`."""
    root = folder / "IEMOCAP_full_release"
    kinds = {"ang": 0, "hap": 1, "exc": 1, "neu": 2, "sad": 3, "fru": 4, "xxx": 5}
    for number in range(1, 6):
        session, pair = root / f"Session{number}", f"Ses0{number}"
        dialogs = {  # both speak in each, whoever wore the markers
            f"{pair}F_impro05a": ["F ang", "M ang", "F hap", "M hap", "M fru"],
            f"{pair}M_script01_1b": ["F neu", "M neu", "F sad", "M sad", "F exc", "F xxx"],
        }
        for dialog, turns in dialogs.items():
            lines = ["% [START_TIME - END_TIME] TURN_NAME EMOTION [V, A, D]", ""]
            for index, (sex, label) in enumerate(map(str.split, turns)):
                name = f"{dialog}_{sex}{index:03}"
                file = session / "sentences/wav" / dialog / f"{name}.wav"
                companion(write_wave(file, speech(pair + sex, kinds[label], name)))
                lines += [
                    f"[{index}.2901 - {index}.6901]\t{name}\t{label}\t[2.5000, 2.5000, 2.5000]",
                    "C-E2:\tNeutral;\t()",
                    "A-E3:\tval 3; act 2; dom  2;\t()",
                    "",
                ]
            evaluation = session / "dialog/EmoEvaluation" / f"{dialog}.txt"
            write(evaluation, *lines)
            companion(evaluation)
            write(evaluation.parent / "Categorical" / f"{dialog}_e2_cat.txt", "[no label line]")
            write_wave(session / "dialog/wav" / f"{dialog}.wav", speech(pair, 0, dialog))
    return root


# The participant speaks alone from 0.1 to 0.3 s and from 0.35 to 0.55 s.
CHAT = (
    "@UTF8",
    "@Begin",
    "@Participants:\tPAR Participant, INV Investigator",
    "*INV:\twhat do you see ? \x150_100\x15",
    "*PAR:\ta boy on a",
    "\tstool . \x15100_250\x15",
    "%wor:\ta \x150_50\x15 boy",
    "\tstool \x15550_600\x15 .",
    "*PAR:\tand a café . \x15200_400\x15",
    "*INV:\tmhm . \x15300_350\x15",
    "*PAR:\txxx .",
    "*PAR:\tthat is all . \x15400_550\x15",
    "@End",
)


def adress(folder):
    """S001 to S006 to train on, with dementia from S004; S160 to S163 to test, in the odd ones."""
    root = folder / "ADReSS-IS2020-data"

    def record(part, group, speaker, kind):
        wave = speech(speaker, kind, seconds=0.6)
        full = root / part / "Full_wave_enhanced_audio" / group / f"{speaker}.wav"
        companion(write_wave(full, wave))
        chunks = root / part / "Normalised_audio-chunks" / group
        write_wave(chunks / f"{speaker}-4-100-250-1-0-150.wav", wave[1600:4000])
        write(root / part / "transcription" / group / f"{speaker}.cha", *CHAT)

    for kind, group in enumerate(["cc", "cd"]):
        rows = ["ID   ; age; gender ;mmse"]
        for number in range(3 * kind + 1, 3 * kind + 4):
            record("train", group, f"S00{number}", kind)
            sex, mmse = ("female", " male ")[number % 2], 30 - 2 * number if number > 1 else "NA"
            rows.append(f"S00{number} ; {60 + number} ; {sex} ; {mmse}")
        write(root / f"train/{group}_meta_data.txt", *rows)
    unlabelled, labelled = ["ID   ; age; gender"], ["ID   ;age;gender;Label ;mmse"]
    for index in range(4):
        record("test", "", f"S16{index}", index % 2)
        unlabelled.append(f"S16{index} ;{70 + index};{index // 2}")
        labelled.append(f"{unlabelled[-1]};{index % 2};{29 - 10 * (index % 2)}")
    write(root / "test/meta_data.txt", *unlabelled)
    write(root / "meta_data_test.txt", *labelled)
    return root


def als_tdi(folder):
    """Patients 1-6, 7-8 and 9-11 in the three lists, each with three falling scores."""
    root = folder / "als-tdi"
    for part, patients in {"train": range(1, 7), "val": (7, 8), "test": (9, 10, 11)}.items():
        lines = ["./"]
        for number in patients:
            patient = f"Patient_{number}"
            for visit in range(3):
                score = 4 - number % 2 * 2 - visit
                name = f"{patient}/20190{visit + 1}13093000_{score}.wav"
                companion(write_wave(root / name, speech(patient, score)))
                lines.append(f"/data/authors/als/wavs_16k/{name}")
        write(root / f"{part}.tsv", *lines)
    write_wave(root / "Patient_1/20190413093000_-1.wav", speech("Patient_1", 5))
    write_wave(root / "Patient_12/20190113093000_4.wav", speech("Patient_12", 4))
    return root


def cremad(folder):
    """Six actors in six emotions, among them the misnamed file and the soundless one."""
    root = folder / "CREMA-D"
    rows = ['"ActorID","Age","Sex","Race","Ethnicity"']
    for index, actor in enumerate(["1001", "1002", "1003", "1004", "1040", "1076"]):
        sex = ("Male", "Female")[index % 2]
        rows.append(f'{actor},{21 + 5 * index},"{sex}","Caucasian","Not Hispanic"')
        for kind, emotion in enumerate(["ANG", "DIS", "FEA", "HAP", "NEU", "SAD"]):
            name, wave = f"{actor}_IEO_{emotion}_{'XX' if kind > 3 else 'HI'}", speech(actor, kind)
            if (actor, emotion) == ("1040", "SAD"):
                name = "1040_ITH_SAD_X"
            if (actor, emotion) == ("1076", "SAD"):
                name, wave = "1076_MTI_SAD_XX", 0 * wave
            write_wave(root / "AudioWAV" / f"{name}.wav", wave)
    write_wave(root / "AudioMP3/1001_IEO_ANG_HI.mp3", speech("1001", 0))
    write(root / "VideoDemographics.csv", *rows)
    return root


def kaldi(folder):
    """Speakers 01 to 06, each with four segments of one file, in a recipe's data/all."""
    recipe = folder / "recipe"
    files = {name: [] for name in ("wav.scp", "segments", "utt2spk", "utt2label", "spk2gender")}
    for number in range(1, 7):
        speaker = f"0{number}"
        waves = [speech(speaker, index % 2, index) for index in range(4)]
        write_wave(recipe / f"audio/visit {speaker}.flac", np.concatenate(waves))
        files["wav.scp"].append(f"visit{speaker} audio/visit {speaker}.flac")
        files["spk2gender"].append(f"{speaker} {'fm'[number % 2]}")
        for index, times in enumerate(["0 0.4", "0.4 0.80", "0.8\t1.2", "1.2 -1"]):
            utterance = f"{speaker}-{index}"
            files["segments"].append(f"{utterance}  visit{speaker} {times}")
            files["utt2spk"].append(f"{utterance} {speaker}")
            files["utt2label"].append(f"{utterance}\t{('calm', 'tense')[index % 2]}")
    for name, lines in files.items():
        write(recipe / "data/all" / name, *lines)
    return recipe / "data/all"
