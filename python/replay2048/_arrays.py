"""The package's types, and the checks of what callers pass as boards, actions and seeds."""

import math
import operator
import os
from collections.abc import Callable, Iterable
from typing import Any, SupportsIndex, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

Boards: TypeAlias = NDArray[np.uint8]
Masks: TypeAlias = NDArray[np.bool_]
Path: TypeAlias = str | os.PathLike[str]

Policy: TypeAlias = Callable[[Boards, Masks], ArrayLike]
"""Given N boards and their N x 4 masks of legal actions, it returns N actions."""

SEEDS = 2**64


def integers(values: ArrayLike, name: str) -> NDArray[np.integer[Any]]:
    array = np.asarray(values)
    if array.dtype.kind in "iu":
        return array
    # NumPy takes an empty list for floats.
    if array.size == 0:
        return array.astype(np.int64)
    raise TypeError(f"{name} must be integers, not {array.dtype}")


def as_boards(boards: ArrayLike) -> Boards:
    """One board, or an array of them of any shape."""
    array = integers(boards, "boards")
    if array.ndim < 2:
        raise ValueError(f"boards must have rows and columns, but their shape is {array.shape}")
    if array.dtype != np.uint8 and (wrong := array[(array < 0) | (array > 255)]).size:
        raise ValueError(f"{wrong[0]} is not the exponent of a tile: a 2 is 1, and 2048 is 11")
    return array.astype(np.uint8, copy=False)


def in_one_batch(boards: Boards) -> Boards:
    return boards.reshape(math.prod(boards.shape[:-2]), *boards.shape[-2:])


def as_actions(actions: ArrayLike, count: int) -> NDArray[np.int64]:
    # A policy may forget to return, or hand on the `(actions, None)` of a model's `predict`.
    if actions is None or (isinstance(actions, tuple) and any(it is None for it in actions)):
        raise TypeError("actions must be an array of integers, with no None in it or beside it")
    array = integers(actions, "actions")
    if array.shape != (count,):
        raise ValueError(f"actions must have the shape {(count,)}, not {array.shape}")
    return np.ascontiguousarray(array, np.int64)


def as_record(path: Path) -> str:
    """Where to record. A training run must not make a folder that is named `~`."""
    if isinstance(path, bool) or not os.fspath(path):
        raise ValueError(f"record must be a path, not {path!r}")
    return os.path.expanduser(path)


def as_seeds(seeds: Iterable[SupportsIndex]) -> list[int]:
    if not isinstance(seeds, Iterable) or isinstance(seeds, str):
        raise TypeError("seeds must be a list or a range, such as range(1, 1001)")
    checked = [operator.index(seed) for seed in seeds]
    if not checked:
        raise ValueError("there must be at least one seed")
    if min(checked) < 0 or max(checked) >= SEEDS:
        raise ValueError("a seed is from 0 to 2**64 - 1")
    return checked
