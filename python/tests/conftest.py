import subprocess
import sys
from pathlib import Path

import gymnasium
import numpy as np
import pytest

import replay2048  # noqa: F401

ID = "replay2048/2048-v0"
ROOT = Path(__file__).parents[2]
COMMAND = Path(sys.executable).with_name("replay2048")


@pytest.fixture(autouse=True)
def sandbox(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("REPLAY2048_HOME", str(tmp_path / "home"))


def make(**options):
    return gymnasium.make(ID, **options)


def make_vec(count, **options):
    return gymnasium.make_vec(ID, num_envs=count, **options)


def corner(boards, masks):
    """The first legal action of down, left, right and up."""
    order = np.array([2, 3, 1, 0])
    return order[masks[..., order].argmax(axis=-1)]


def play(env, seed=None, moves=10**9):
    """Plays an episode, and returns its last `info`."""
    board, info = env.reset(seed=seed)
    for _ in range(moves):
        board, _, terminated, truncated, info = env.step(corner(board, info["action_mask"]))
        if terminated or truncated:
            break
    return info


def run(*arguments, code=0, text=None):
    done = subprocess.run([COMMAND, *arguments], input=text, capture_output=True, text=True)
    assert done.returncode == code, done.stderr
    return done.stdout


def python(source):
    return subprocess.Popen([sys.executable, "-c", source], stdout=subprocess.PIPE, text=True)
