"""Afterstates and the engine. Each takes one board, or an array of boards of any shape."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from _replay2048 import native

from ._arrays import Boards, Masks, as_boards, in_one_batch


def afterstates(boards: ArrayLike) -> tuple[Boards, NDArray[np.int64], Masks]:
    """Slides each board in each direction, and spawns no tile.

    For N boards, it returns the N x 4 afterstates, their N x 4 points, and which of those slides
    are legal. An illegal one leaves its board as it was.
    """
    array = as_boards(boards)
    after, points, legal = native.afterstates(in_one_batch(array))
    shape = (*array.shape[:-2], 4)
    return after.reshape(*shape, *array.shape[-2:]), points.reshape(shape), legal.reshape(shape)


class Engine:
    """The built-in player. Calling it gives its moves, so it is a policy too.

    Args:
        depth: How far it searches, from 1 to 6. Each step costs several times the one before.
        threads: How many threads a batch may use; by default, one for each core.
    """

    def __init__(
        self, depth: int = native.Engine.DEFAULT_DEPTH, threads: int | None = None
    ) -> None:
        if threads is not None and not 1 <= threads <= 1024:
            raise ValueError("threads must be from 1 to 1024")
        self._depth, self._threads = depth, threads
        self._engine = native.Engine(depth, threads or 0)

    def worths(self, boards: ArrayLike) -> NDArray[np.float32]:
        """The worth of each direction on each board, or NaN where it is illegal.

        On 4x4, on 3x4 and on boards of up to nine cells, that is the points still to come, with
        the move's own. On other sizes it is the chance of lasting 5 moves.
        """
        array = as_boards(boards)
        return self._engine.worths(in_one_batch(array)).reshape(*array.shape[:-2], 4)

    def __call__(self, boards: ArrayLike, masks: ArrayLike | None = None) -> NDArray[np.int64]:
        """The action that the engine plays on each board, or 0 where the game is over.

        One board gives a scalar. `masks` is ignored, since the engine knows which moves are legal.
        """
        array = as_boards(boards)
        return self._engine.best_moves(in_one_batch(array)).reshape(array.shape[:-2])[()]

    def __repr__(self) -> str:
        return f"Engine(depth={self._depth})"

    def __reduce__(self) -> tuple[Any, ...]:
        return Engine, (self._depth, self._threads)
