"""The pickles in `tests/frozen/python-v1`, which 2.0.0 wrote. Every later release must load them.

Never regenerate them, and never change what is expected of them.
"""

import pickle
import zlib

import pytest
from conftest import ROOT, corner

from replay2048 import IllegalActionError

FROZEN = ROOT / "tests/frozen/python-v1"


class Foreign:
    """Stands in for an object of Gymnasium's or NumPy's."""

    def __init__(self, *arguments):
        pass

    def __setstate__(self, state):
        pass


class OwnStateUnpickler(pickle.Unpickler):
    """Loads only what replay2048 stored.

    An environment's pickle also has its spaces and its random generator. Their layout is private to
    Gymnasium and NumPy, and need not load in another version of those.
    """

    def find_class(self, module, name):
        if module.partition(".")[0] in ("gymnasium", "numpy"):
            return Foreign
        return super().find_class(module, name)


def load(name, unpickler=pickle.Unpickler):
    with (FROZEN / f"{name}.pickle").open("rb") as file:
        return unpickler(file).load()


def step(env):
    return env.step(corner(None, env.action_masks()))


def test_the_files_are_untouched():
    files = [file.read_bytes() for file in sorted(FROZEN.iterdir())]
    assert (zlib.crc32(b"".join(files)), len(files)) == (0x4DB7CD79, 5)


def test_a_game_is_read_whole():
    game = load("game")
    assert (game.status, game.seed, game.size, game.score) == ("verified", 42, "3x4", 84)
    found = [game.verdict[key] for key in ("id", "player", "bot", "moves")]
    assert found == ["721cb05a39a5bfe4d29d391563d6d4e1", "Zoë", True, 20]


def test_an_engine_keeps_its_depth_and_plays():
    engine = load("engine")
    assert repr(engine) == "Engine(depth=2)"
    # Only down is legal, so a later engine cannot choose otherwise.
    assert engine([[1, 2, 3, 4], [0, 0, 0, 0], [0, 0, 0, 0], [0, 0, 0, 0]]) == 2


def test_an_environment_plays_on_with_its_options():
    env = load("env", OwnStateUnpickler)
    assert env.game.verdict == load("game").verdict
    assert env.render_mode == "ansi"

    steps = [step(env) for _ in range(10)]
    assert [truncated for *_, truncated, _ in steps] == [False] * 9 + [True]
    assert steps[-1][0].tolist() == [[2, 1, 0, 0], [4, 3, 1, 2], [1, 5, 3, 0]]
    assert (env.game.verdict["id"], env.game.score) == ("3d5103935459adc2edd986dd060f3a35", 188)
    assert env.reset()[1]["seed"] == 42 + 2**32


def test_an_environment_still_raises_on_an_illegal_action():
    env = load("env", OwnStateUnpickler)
    while env.action_masks().all():
        step(env)
    with pytest.raises(IllegalActionError):
        env.step(env.action_masks().argmin())


# In each, the second game had just ended, so the two modes differ from the next step on.
@pytest.mark.parametrize(
    ("name", "first_scores", "last_boards", "last_scores"),
    [
        ("vector", [20, 0, 20], [[1, 1, 3, 1], [1, 1, 2, 1], [1, 1, 2, 1]], [16, 4, 4]),
        ("vector-same-step", [20, 4, 0], [[1, 1, 3, 2], [2, 0, 3, 1], [2, 0, 3, 1]], [20, 20, 20]),
    ],
)
def test_a_vector_plays_on_through_restarts(name, first_scores, last_boards, last_scores):
    envs = load(name, OwnStateUnpickler)
    steps = [step(envs) for _ in range(12)]
    assert steps[0][-1]["score"].tolist() == first_scores
    boards, *_, info = steps[-1]
    assert boards.reshape(3, 4).tolist() == last_boards
    assert info["score"].tolist() == last_scores
    assert info["seed"].tolist() == [7 + 2**32, 8 + 2 * 2**32, 9 + 2 * 2**32]
