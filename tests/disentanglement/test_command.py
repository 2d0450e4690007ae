import numpy as np
import pandas as pd
import pytest

from voicevote.commands import main
from voicevote.disentanglement import mig, reading


@pytest.fixture
def table():
    rng = np.random.default_rng(0)
    speaker, pitch = rng.integers(3, size=120), rng.uniform(80, 300, 120).round(1)
    return pd.DataFrame(
        {
            "file": [f"{number}.wav" for number in range(120)],
            "speaker": np.array(["007", "7", "NA"])[speaker],
            "pitch": pitch,
            "z_0": (speaker + rng.normal(0, 0.1, 120)).round(4),
            "z_1": (pitch / 100).round(4),
        }
    )


def read(path, latents=(), categorical=("speaker",)):
    parts = reading.read(path, ["speaker", "pitch"], categorical, latents, "utf-8")
    return pd.concat(parts, axis=1).reset_index(drop=True)


def test_a_table_is_scored_and_its_text_stays_text(table, tmp_path, capsys):
    table.rename(columns={"z_0": "=1+1"}).to_csv(tmp_path / "t.csv")
    options = ["--factors", "Speaker, pitch", "--categorical", "speaker", "--decimate"]
    main(["disentanglement", str(tmp_path / "t.csv"), *options, "-o", str(tmp_path / "out")])
    assert "midci_kendall" in capsys.readouterr().out
    found = {file.stem: pd.read_csv(file) for file in (tmp_path / "out").iterdir()}
    expected = mig(table[["z_0", "z_1"]], table[["speaker", "pitch"]])
    assert found["metrics"].set_index("metric").value["mig"] == pytest.approx(expected)
    assert found["factors"].levels.tolist() == [3, 20]
    assert found["latents"].latent.tolist() == ["'=1+1", "z_1"]
    assert found["decimation"].query("removed == 0").top.tolist() == ["'=1+1", "z_1"]


def test_files_as_people_save_them_read_alike(table, tmp_path):
    table.to_csv(tmp_path / "clean.csv", index=False)
    text = table.rename(columns=str.upper).to_csv(sep=";", decimal=",", index=False)
    (tmp_path / "german.csv").write_text(f"\ufeffMy codes\n\n{text};;;;\n", encoding="utf-8")
    vectors = table.drop(columns=["z_0", "z_1"]).assign(z=list(table[["z_0", "z_1"]].to_numpy()))
    vectors.set_index("speaker").to_parquet(tmp_path / "vectors.PARQUET")
    for name in ("german.csv", "vectors.PARQUET"):
        pd.testing.assert_frame_equal(read(tmp_path / name), read(tmp_path / "clean.csv"))
    table.assign(age=1).to_csv(tmp_path / "more.csv")
    pd.testing.assert_frame_equal(read(tmp_path / "more.csv", ["z*"]), read(tmp_path / "clean.csv"))


def test_faults_are_named_by_line(table, tmp_path):
    table = table.astype(str)
    table.loc[3, "z_1"], table.loc[5, "pitch"] = "", "12o"
    table.to_csv(tmp_path / "t.csv", index=False)
    with pytest.raises(SystemExit, match=r"(?s)line 7: pitch is '12o'.*line 5: z_1 is ''"):
        main(["disentanglement", str(tmp_path / "t.csv"), "--factors", "speaker,pitch"])
    with pytest.raises(SystemExit, match="has no column 'age'"):
        main(["disentanglement", str(tmp_path / "t.csv"), "--factors", "speaker,age"])


def test_the_output_never_replaces_the_table(table, tmp_path):
    table.to_csv(tmp_path / "latents.csv")
    options = ["--factors", "speaker,pitch", "--categorical", "speaker", "-o", str(tmp_path)]
    with pytest.raises(SystemExit, match="would replace"):
        main(["disentanglement", str(tmp_path / "latents.csv"), *options])
