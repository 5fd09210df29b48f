import csv
import os
import pickle
import signal

import numpy as np
import pytest
from conftest import ROOT, python, run

import replay2048


@pytest.fixture
def game():
    return replay2048.load(ROOT / "replays/engine.r2048")


def test_afterstates_lead_to_a_games_boards(game):
    after, points, legal = replay2048.afterstates(game.boards[:-1])
    played = np.arange(len(after)), game.actions
    assert after.shape == (len(game.actions), 4, 4, 4)
    assert ((after[played] != game.boards[1:]).sum(axis=(1, 2)) == 1).all()
    assert (points[played] == game.rewards).all()
    assert (legal == (after != game.boards[:-1, None]).any(axis=(2, 3))).all()


def test_afterstates_take_any_shape_and_layout(game):
    after, points, legal = replay2048.afterstates([[1, 1, 0, 0, 2], [0, 0, 0, 0, 0]])
    assert after[3].tolist() == [[2, 2, 0, 0, 0], [0] * 5]
    assert (points.tolist(), legal.tolist()) == ([0, 4, 0, 4], [False, True, True, True])
    turned = game.boards[:60:2].transpose(0, 2, 1)
    assert (replay2048.afterstates(turned)[0] == replay2048.afterstates(turned.copy())[0]).all()
    assert replay2048.afterstates(np.zeros((2, 0, 3, 3), int))[0].shape == (2, 0, 4, 3, 3)


@pytest.mark.parametrize("call", [replay2048.afterstates, replay2048.Engine(1).worths])
@pytest.mark.parametrize(
    ("boards", "error", "words"),
    [
        (np.zeros(16, int), ValueError, "rows and columns"),
        (np.zeros((5, 16), int), ValueError, "from 2 to 8"),
        (np.zeros((3, 0, 4), int), ValueError, "from 2 to 8"),
        (np.zeros((4, 4)), TypeError, "integers"),
        ([[2, 4], [64, 0]], ValueError, "64 is not the exponent"),
        ([[2, 4], [2048, 0]], ValueError, "2048 is not the exponent"),
        ([[1, -1], [0, 0]], ValueError, "-1 is not the exponent"),
    ],
)
def test_wrong_boards_raise(call, boards, error, words):
    with pytest.raises(error, match=words):
        call(boards)


def test_worths_are_the_commands():
    run("bot", "--seed", "1", "--depth", "1", "--max-moves", "40", "-o", ".")
    run("convert", "1.r2048", "moves.csv", "--worth", "--depth", "2")
    with open("moves.csv") as file:
        rows = list(csv.DictReader(file))
    ways = ["up", "right", "down", "left"]
    expected = [[float(row[f"worth_{way}"] or "nan") for way in ways] for row in rows]
    engine = pickle.loads(pickle.dumps(replay2048.Engine(depth=2)))
    worths = engine.worths(replay2048.load("1.r2048").boards[:-1])
    np.testing.assert_allclose(worths, expected, rtol=1e-3)
    assert np.isnan(worths).any()


def test_the_engine_is_a_policy_and_is_perfect_on_small_boards():
    result = replay2048.evaluate(replay2048.Engine(1), range(3000), size="2x2")
    assert result.interval[0] < 66.96 < result.interval[1]
    with pytest.raises(ValueError, match="no game comes to board 1"):
        replay2048.Engine(1).worths([[[1, 1], [0, 0]], [[9, 9], [0, 0]]])
    with pytest.raises(ValueError, match="from 1 to 6"):
        replay2048.Engine(depth=7)


@pytest.mark.skipif(os.name != "posix", reason="it sends a signal")
def test_long_work_lets_other_threads_run_and_ctrl_c_ends_it():
    source = f"""import replay2048, signal, threading
signal.signal(signal.SIGINT, signal.default_int_handler)
boards = replay2048.load({str(ROOT / "replays/engine.r2048")!r}).boards.repeat(1000, axis=0)[:10**6]
threading.Timer(1, lambda: print("running", flush=True)).start()
try: replay2048.Engine(depth=3).worths(boards)
except KeyboardInterrupt: print("interrupted")"""
    with python(source) as process:
        assert process.stdout.readline() == "running\n"
        process.send_signal(signal.SIGINT)
        assert process.stdout.read() == "interrupted\n"


def test_the_engine_gives_a_scalar_for_one_board(game):
    assert isinstance(replay2048.Engine(1)(game.boards[0]), np.int64)
