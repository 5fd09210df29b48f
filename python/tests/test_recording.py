import copy
import os
import zipfile
from pathlib import Path

import pytest
from conftest import corner, make, make_vec, play, python, run

import replay2048


def names(folder):
    return sorted(os.listdir(folder))


def test_each_episode_is_saved_as_it_ends_and_the_last_as_it_stands():
    env = make(record="runs/a", player="Zoë")
    score = play(env, seed=42)["score"]
    assert names("runs/a") == ["42.r2048"]
    play(env, moves=5)
    env.close()
    env.close()
    whole, cut = sorted(replay2048.load_all("runs/a"), key=lambda game: game.seed)
    assert (whole.score, whole.finished, whole.verdict["player"]) == (score, True, "Zoë")
    assert (len(cut.actions), cut.seed, cut.verdict["bot"]) == (5, 42 + 2**32, True)
    run("verify", "runs/a")


def test_no_game_is_overwritten_and_a_copy_records_only_when_asked():
    env = make(record="a")
    for moves in (3, 4, 4, 5):
        play(env, seed=1, moves=moves)
    clone = copy.deepcopy(env)
    env.close()
    clone.close()
    assert names("a") == ["1-2.r2048", "1-3.r2048", "1.r2048"]
    clone.unwrapped.record_to("b")
    clone.close()
    assert len(replay2048.load("b/1.r2048").actions) == 5


@pytest.mark.parametrize("size", ["3x3", "2x5"])
@pytest.mark.parametrize("record", ["a", "a/games.zip", True])
def test_a_vector_records_the_games_that_it_showed(record, size):
    envs = make_vec(20, size=size, record=record)
    (boards, info), scores = envs.reset(seed=1), {}
    for _ in range(200):
        boards, _, _, _, info = envs.step(corner(boards, info["action_mask"]))
        scores.update(zip(info["seed"].tolist(), info["score"].tolist(), strict=True))
    envs.close()
    games = envs.take_games() if record is True else replay2048.load_all("a")
    assert len(games) > 30
    assert all((game.status, game.score) == ("verified", scores[game.seed]) for game in games)
    assert not any(scores[seed] for seed in scores.keys() - {game.seed for game in games})
    if record is not True:
        assert replay2048.summary("a").missing == 0


def test_a_full_archive_is_followed_by_another():
    envs = make_vec(
        50_001, size="2x2", max_moves=1, record="a/games.zip", autoreset_mode="SameStep"
    )
    boards, info = envs.reset(seed=1)
    for _ in range(2):
        boards, _, _, _, info = envs.step(corner(boards, info["action_mask"]))
    envs.close()
    counts = {name: len(zipfile.ZipFile(f"a/{name}").namelist()) for name in names("a")}
    assert counts == {"games.zip": 100_000, "games-2.zip": 2}


def test_games_are_written_when_python_exits_with_no_close():
    source = """import replay2048
env = replay2048.Env(record="games.zip"); env.reset(seed=42); env.step(3)
raise SystemExit(5)"""
    with python(source) as process:
        assert process.wait() == 5
    assert replay2048.load("games.zip").actions.tolist() == [3]


@pytest.mark.skipif(os.name != "posix", reason="it forks")
def test_a_forked_worker_writes_its_own_games_and_not_its_parents():
    source = """import multiprocessing, os, replay2048
env = replay2048.Env(record="a/games.zip", max_moves=1)
def play(seed):
    env.step(env.reset(seed=seed)[1]["action_mask"].argmax())
play(1)
worker = multiprocessing.get_context("fork").Process(target=play, args=[2])
worker.start(); worker.join()
if os.fork(): os.wait()
else: play(3)"""
    with python(source) as process:
        assert process.wait() == 0
    assert sorted(game.seed for game in replay2048.load_all("a")) == [1, 2, 3]


@pytest.mark.skipif(os.name != "posix", reason="it needs an alarm")
def test_a_signal_interrupts_a_long_write_and_loses_nothing():
    source = """import os, signal, replay2048
envs = replay2048.VectorEnv(1000, record="a")
envs.step(envs.reset(seed=1)[1]["action_mask"].argmax(axis=1))
def interrupt(*_):
    if os.listdir("a"):
        signal.setitimer(signal.ITIMER_REAL, 0)
        raise KeyboardInterrupt
signal.signal(signal.SIGALRM, interrupt)
signal.setitimer(signal.ITIMER_REAL, 0.001, 0.001)
try: envs.close()
except KeyboardInterrupt: print(len(os.listdir("a")))"""
    with python(source) as process:
        assert 0 < int(process.stdout.read()) < 1000
    assert len(names("a")) == 1000


def test_a_game_that_cannot_be_written_is_kept_for_later():
    Path("file").touch()
    with pytest.raises(FileExistsError, match="file"):
        make(record="file")
    env = make(record="a")
    os.rmdir("a")
    with pytest.raises(FileNotFoundError, match=r"7\.r2048"):
        play(env, seed=7)
    os.mkdir("a")
    env.close()
    assert replay2048.load("a/7.r2048").finished
