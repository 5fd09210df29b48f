"""Learns 2048 from nothing, with NumPy alone, and then publishes its result.

    python examples/learn.py [FOLDER]

The method is temporal-difference learning of afterstate values with an n-tuple network (Szubert and
Jaskowski, 2014). A board's value is the sum of one weight for each row, column and 2x2 square.
"""

import os
import sys

# The matrices here are so small that more threads would only wait for each other.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import gymnasium
import numpy as np
from numpy.typing import NDArray

import replay2048

GAMES, STEPS, RATE = 512, 200_000, 0.003

CELLS = np.arange(16).reshape(4, 4)
SQUARES = [CELLS[r : r + 2, c : c + 2].ravel() for r in range(3) for c in range(3)]
TUPLES = np.array([*CELLS, *CELLS.T, *SQUARES])

# A tuple's four exponents are the digits of an index into its own 65,536 weights.
DIGITS = np.zeros((16, len(TUPLES)), np.float32)
for number, cells in enumerate(TUPLES):
    DIGITS[cells, number] = 16 ** np.arange(4)
OFFSETS = 16**4 * np.arange(len(TUPLES), dtype=np.float32)
weights = np.zeros(len(TUPLES) * 16**4, np.float32)


def look_ahead(boards: NDArray[np.uint8]) -> tuple[NDArray[np.intp], NDArray[np.float32]]:
    """For each board and action: the indices of its afterstate's weights, and its worth."""
    after, points, legal = replay2048.afterstates(boards)
    cells = np.minimum(after, 15).reshape(-1, 16).astype(np.float32)
    indices = (cells @ DIGITS + OFFSETS).astype(np.intp).reshape(len(boards), 4, -1)
    worths = np.einsum("bat->ba", weights.take(indices)) + points.astype(np.float32)
    return indices, np.where(legal, worths, -np.inf)


def policy(boards: NDArray[np.uint8], masks: NDArray[np.bool_]) -> NDArray[np.intp]:
    actions: NDArray[np.intp] = look_ahead(boards)[1].argmax(axis=1)
    return actions


def train(steps: int) -> None:
    envs = gymnasium.make_vec("replay2048/2048-v0", num_envs=GAMES)
    # These seeds are far from the ones that it is tested on.
    boards, info = envs.reset(seed=1_000_000)
    games, last, scores = np.arange(GAMES), np.empty((GAMES, len(TUPLES)), np.intp), []
    has_moved = np.zeros(GAMES, np.bool_)
    for step in range(1, steps + 1):
        indices, worths = look_ahead(boards)
        actions, is_alive = worths.argmax(axis=1), info["action_mask"].any(axis=1)
        # The last afterstate should be worth what the best move from here is, or 0 at the end.
        targets = np.where(is_alive, worths[games, actions], 0)[has_moved]
        errors = targets - weights[last[has_moved]].sum(axis=1)
        np.add.at(weights, last[has_moved].ravel(), np.repeat(RATE * errors, len(TUPLES)))
        # No game here is truncated. One that is over takes the next step to restart.
        last, has_moved = indices[games, actions], is_alive
        boards, _, terminated, _, info = envs.step(actions)
        scores.extend(info["score"][terminated])
        if step % 25_000 == 0:
            print(f"{step * GAMES:>11,} steps: mean score {np.mean(scores):,.0f}", flush=True)
            scores.clear()


if __name__ == "__main__":
    folder = sys.argv[1] if len(sys.argv) > 1 else "runs/learnt"
    train(STEPS)
    print(replay2048.evaluate(policy, range(1, 1001), record=folder, player="n-tuples"))
    print(f"\nAnyone can check that with: replay2048 summary {folder} --seeds 1-1000")
