import copy
import pickle

import numpy as np
import pytest
from conftest import corner, make, play, run
from gymnasium.utils.env_checker import check_env

import replay2048


@pytest.mark.parametrize("size", ["4x4", "2x3", "5x5"])
def test_it_passes_gymnasiums_checks(size):
    env = make(size=size).unwrapped
    check_env(env)
    assert env.observation_space.shape == tuple(map(int, size.split("x")))


def test_a_seed_gives_the_commands_game():
    env = make()
    board, info = env.reset(seed=42)
    first = board.copy()
    steps = [env.step(action) for action in (3, 2, np.int64(1), np.uint8(0))]
    assert steps[-1][0][0].tolist() == [1, 0, 0, 2]
    assert (sum(step[1] for step in steps), steps[-1][4]["score"], info["seed"]) == (12, 12, 42)
    assert (board == first).all()
    run("record", "--seed", "42", "-o", "typed.r2048", text="LDRU")
    assert env.unwrapped.game.verdict["id"] == replay2048.load("typed.r2048").verdict["id"]


def blocked_env(**options):
    """An environment in which left changes nothing."""
    env = make(**options)
    env.reset(seed=1)
    while env.unwrapped.action_masks()[3]:
        env.step(3)
    return env


def test_an_illegal_action_changes_nothing_and_many_truncate():
    env = blocked_env(max_illegal=3)
    untouched, before = copy.deepcopy(env), env.unwrapped.game
    for _ in range(2):
        board, reward, terminated, truncated, _ = env.step(3)
        assert (board == before.boards[-1]).all()
        assert (reward, terminated, truncated) == (0, False, False)
    assert copy.deepcopy(env).step(3)[2:4] == (False, True)
    assert (env.step(1)[0] == untouched.step(1)[0]).all()
    assert len(env.unwrapped.game.actions) == len(before.actions) + 1


def test_an_illegal_action_can_raise():
    with pytest.raises(replay2048.IllegalActionError, match=r"action 3 \(left\)"):
        blocked_env(on_illegal="raise").step(3)


def test_a_game_ends_when_no_move_is_left_or_at_max_moves():
    assert not play(make(), seed=5)["action_mask"].any()
    env = make(max_moves=7, rules="moves")
    assert play(env, seed=5)["score"] == 7
    assert env.step(0)[1:4] == (0, False, True)


def test_neighbouring_environments_never_share_a_seed():
    envs = [make(), make()]
    seeds = [env.reset(seed=first)[1]["seed"] for first, env in enumerate(envs)]
    seeds += [env.reset()[1]["seed"] for _ in range(2) for env in envs]
    assert seeds == [0, 1, 2**32, 2**32 + 1, 2**33, 2**33 + 1]
    assert make().reset()[1]["seed"] != make().reset()[1]["seed"]
    assert make().reset(seed=2**64 - 1)[1]["seed"] == 2**64 - 1


@pytest.mark.parametrize("size", ["3x4", "6x5"])
@pytest.mark.parametrize("clone", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_plays_on_alone(size, clone):
    env = make(size=size)
    play(env, seed=9, moves=21)
    other = clone(env)
    for each in (other, env):
        for _ in range(30):
            each.step(corner(None, each.unwrapped.action_masks()))
    assert bytes(other.unwrapped.game) == bytes(env.unwrapped.game)
    assert (other.unwrapped.game.status, len(other.unwrapped.game.actions)) == ("verified", 51)
    assert other.reset()[1]["seed"] == 9 + 2**32


def test_sampling_keeps_to_the_mask():
    space = make().action_space
    assert {space.sample(np.array([False, True, False, True])) for _ in range(50)} == {1, 3}


def test_it_renders_as_text_and_as_a_picture():
    text, picture = make(size="2x2", render_mode="ansi"), make(size="2x4", render_mode="rgb_array")
    text.reset(seed=1)
    picture.reset(seed=1)
    assert text.render().replace("2", ".") == ". .\n. .\nscore 0"
    height, width, channels = picture.render().shape
    assert (width > 1.8 * height, channels) == (True, 3)


@pytest.mark.parametrize(
    ("options", "error", "words"),
    [
        ({"size": "9x9"}, ValueError, "from 2 to 8"),
        ({"size": 4}, TypeError, '"4x4"'),
        ({"rules": "threes"}, ValueError, "classic and moves"),
        ({"max_moves": 0}, ValueError, "max_moves must be from 1"),
        ({"max_illegal": -1}, ValueError, "max_illegal must be from 1"),
        ({"on_illegal": "end"}, ValueError, "on_illegal"),
        ({"player": "x" * 65}, ValueError, "64 characters"),
    ],
)
def test_a_wrong_option_is_named(options, error, words):
    with pytest.raises(error, match=words):
        make(**options)


def test_a_wrong_call_raises_and_changes_nothing():
    env = replay2048.Env()
    with pytest.raises(RuntimeError, match="reset"):
        env.step(0)
    env.reset(seed=42)
    for action, error in [(4, ValueError), (-1, ValueError), (256, ValueError), (1.0, TypeError)]:
        with pytest.raises(error):
            env.step(action)
    for seed, error in [(-1, ValueError), (2**64, ValueError), (1.5, TypeError)]:
        with pytest.raises(error):
            env.reset(seed=seed)
    assert (env.game.seed, len(env.game.actions)) == (42, 0)
