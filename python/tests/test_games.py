import pickle
from pathlib import Path

import pytest
from conftest import ROOT, corner

import replay2048

TEXT = 'seed: 42\nplayer: <b>"ada"</b>\nLDRU\n'


def test_a_game_loads_from_text_bytes_a_code_and_each_format():
    game = replay2048.load(TEXT)
    assert (game.status, game.score, game.seed, game.size) == ("verified", 12, 42, "4x4")
    assert (game.actions.tolist(), game.boards.shape) == ([3, 2, 1, 0], (5, 4, 4))
    for name in ("a.r2048", "a.json", "a.txt"):
        game.save(name)
    sources = [
        "a.r2048",
        Path("a.json"),
        Path("a.txt").read_bytes(),
        game.share_code(),
        bytes(game),
    ]
    for other in [*map(replay2048.load, sources), pickle.loads(pickle.dumps(game))]:
        assert other.verdict == game.verdict
    with pytest.warns(UserWarning, match="cannot hold"):
        game.save("a.vrs")
    assert replay2048.load("a.vrs").status == "legal"
    with pytest.raises(FileExistsError):
        game.save("a.txt")
    with pytest.raises(ValueError, match="read-only"):
        game.boards[0] = 0


def test_a_rejected_game_loads_and_says_why():
    game = replay2048.load("seed: 42\nscore: 5000\nLDRU")
    assert (game.status, game.score) == ("rejected", 12)
    assert "claims a score of 5,000" in game.error


def test_what_is_no_replay_raises():
    for missing in ("replay_1", "gone.r2048", Path("gone")):
        with pytest.raises(FileNotFoundError, match=str(missing)):
            replay2048.load(missing)
    whole = (ROOT / "replays/tiny.r2048").read_bytes()
    for damaged in (b"", b"junk", whole[:-3], "seed: 42\nLDRUX"):
        with pytest.raises(replay2048.ReplayError):
            replay2048.load(damaged)
    with pytest.raises(TypeError):
        replay2048.load(42)


def test_a_notebook_gets_the_viewer_and_a_name_stays_text():
    page = replay2048.load(TEXT)._repr_html_()
    assert page.startswith('<iframe srcdoc="&lt;!doctype html&gt;')
    assert (page.count("<"), "ada" in page) == (2, True)


def test_a_path_may_start_at_home(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path / "user"))
    result = replay2048.evaluate(corner, [1, 2], record="~/runs")
    assert replay2048.summary("~/runs").mean == result.mean
    first, _ = replay2048.load_all("~/runs")
    first.save("~/first.json")
    assert replay2048.load("~/first.json").score == first.score
    with pytest.raises(IsADirectoryError, match="load_all"):
        replay2048.load("~/runs")


def test_an_extension_that_names_no_format_is_refused(tmp_path):
    with pytest.raises(ValueError, match="names no format"):
        replay2048.load("seed: 42\nLDRU").save(tmp_path / "moves.csv")
    assert not (tmp_path / "moves.csv").exists()
