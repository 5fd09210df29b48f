"""Auditing games from other environments."""

from collections.abc import Sequence
from typing import Any, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from _replay2048 import native

from ._arrays import Boards, as_boards, integers
from ._game import Game


@overload
def from_trajectory(
    boards: ArrayLike,
    actions: Sequence[int] | NDArray[np.integer[Any]],
    *,
    tiles: bool = False,
    order: str = "URDL",
    terminated: bool | None = None,
) -> Game: ...
@overload
def from_trajectory(
    boards: Sequence[ArrayLike],
    actions: Sequence[Sequence[int] | NDArray[np.integer[Any]]],
    *,
    tiles: bool = False,
    order: str = "URDL",
    terminated: bool | None = None,
) -> list[Game]: ...
def from_trajectory(
    boards: Any,
    actions: Any,
    *,
    tiles: bool = False,
    order: str = "URDL",
    terminated: bool | None = None,
) -> Game | list[Game]:
    """Checks a game against the rules, and returns it as a replay.

    Given lists with an entry for each of many games, it returns a list. It also tests the share of
    4s and where tiles fall, which takes many games unless a fault is gross.

    Args:
        boards: The first board, and the one after each action.
        actions: The actions. One that changes nothing is allowed, and is left out of the replay.
        tiles: Whether the boards hold the tiles' values, and not their exponents.
        order: The directions of the actions 0 to 3.
        terminated: Whether the environment said that the game was over. If it did, no move may be
            left. If this is not given, the game must only not stop at its first illegal action, or
            as it makes 2048.

    Raises:
        TrajectoryError: A rule is broken. It has the `rule`, the `step` and the `game`.
    """
    audit = native.Audit(order)

    def add(boards: ArrayLike, actions: ArrayLike, game: int | None) -> Game:
        exponents, played = _exponents(boards, tiles), integers(actions, "actions")
        if exponents.ndim != 3 or played.ndim != 1:
            raise ValueError(
                "a game's boards must be N + 1 x rows x columns, for N actions, "
                f"but the shapes are {exponents.shape} and {played.shape}"
            )
        return Game(audit.add(exponents, played.astype(np.int64), terminated, game))

    games: Game | list[Game]
    if len(actions) == 0 or np.ndim(actions[0]) == 0:
        games = add(boards, actions, None)
    elif len(boards) == len(actions):
        games = [add(boards[game], actions[game], game) for game in range(len(actions))]
    else:
        raise ValueError(f"there are boards of {len(boards)} games, but actions of {len(actions)}")
    audit.check_spawns()
    return games


def _exponents(boards: ArrayLike, are_tiles: bool) -> Boards:
    array = np.asarray(boards)
    # Many environments give their boards as floats.
    if array.dtype.kind == "f" and np.all(array.astype(np.float64) // 1 == array):
        array = array.astype(np.int64)
    values = integers(array, "boards").astype(np.int64)
    is_tile = (values != 1) & (values >= 0) & (values & (values - 1) == 0)
    if are_tiles:
        if not is_tile.all():
            raise ValueError(f"{values[~is_tile][0]} is not a tile")
        return as_boards(np.log2(np.maximum(values, 1)).astype(np.uint8))
    # Exponents cannot come to 4 without a 3 on the way.
    if is_tile.all() and values.max(initial=0) >= 4:
        raise ValueError("the boards seem to hold tiles, and not exponents; if so, give tiles=True")
    return as_boards(values)
