import os

import numpy as np
import pytest
from conftest import corner, make, play, run

import replay2048


def test_an_evaluation_is_the_games_of_its_seeds_and_anyone_gets_the_same_figures():
    def policy(boards, masks):
        assert 1 <= len(boards) <= 7
        assert masks.any(axis=1).all()
        return corner(boards, masks)

    result = replay2048.evaluate(policy, range(1, 31), record="a", batch_size=7)
    scores = [play(make(), seed)["score"] for seed in range(1, 31)]
    margin = 2.04523 * np.std(scores, ddof=1) / np.sqrt(30)
    assert result.interval == pytest.approx((np.mean(scores) - margin, np.mean(scores) + margin))
    assert (result.games, result.endings, result.tile_rates[2]) == (30, {"over": 30}, 1)
    assert (
        result
        == replay2048.summary("a", range(1, 31))
        == replay2048.evaluate(corner, range(30, 0, -1))
    )
    assert run("summary", "a", "--seeds", "1-30") == f"{result}\n"


def test_deleted_games_are_noticed():
    replay2048.evaluate(corner, range(1, 11), record="a", size="3x3")
    for seed in (4, 5, 10):
        os.remove(f"a/{seed}.r2048")
    assert replay2048.summary("a").missing_seeds == [4, 5]
    result = replay2048.summary("a", range(1, 11))
    assert (result.games, result.missing, result.missing_seeds) == (7, 3, [4, 5, 10])
    assert (result.complete, replay2048.summary("a", range(1, 4)).complete) == (False, True)


def test_games_that_are_cut_short_count_and_say_why():
    assert replay2048.evaluate(corner, [1, 2], max_moves=5).endings == {"max_moves": 2}
    stuck = replay2048.evaluate(lambda boards, masks: [3] * len(boards), [1, 2, 3])
    assert stuck.endings == {"illegal_move": 3}


def test_an_exception_in_the_policy_keeps_the_games_that_have_ended():
    calls = iter(range(15))

    def policy(boards, masks):
        next(calls)
        return corner(boards, masks)

    with pytest.raises(StopIteration):
        replay2048.evaluate(policy, [1, 2], record="a.zip", batch_size=1, max_moves=10)
    assert [(game.seed, len(game.actions)) for game in replay2048.load_all("a.zip")] == [(1, 10)]


def test_a_wrong_call_is_refused():
    replay2048.evaluate(corner, [1], record="a")
    for seeds, options, error, words in [
        ([2, 1], {"record": "a"}, FileExistsError, "earlier run"),
        ([1, 2, 1], {}, ValueError, "seed 1 is given twice"),
        ([], {}, ValueError, "at least one seed"),
        (1000, {}, TypeError, r"such as range\(1, 1001\)"),
    ]:
        with pytest.raises(error, match=words):
            replay2048.evaluate(corner, seeds, **options)
    assert os.listdir("a") == ["1.r2048"]
    with pytest.raises(ValueError, match="shape"):
        replay2048.evaluate(lambda boards, masks: 0, [1, 2])
    with pytest.raises(FileNotFoundError):
        replay2048.summary("b")


def test_a_run_that_is_cut_short_saves_no_unfinished_game():
    calls = iter(range(20))

    def breaks(boards, masks):
        if next(calls, None) is None:
            raise ZeroDivisionError
        return corner(boards, masks)

    with pytest.raises(ZeroDivisionError):
        replay2048.evaluate(breaks, [1, 2], record="run")
    assert replay2048.evaluate(corner, [1, 2], record="run").complete
