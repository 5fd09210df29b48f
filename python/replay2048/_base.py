"""What the environment and its vector form share: their options, recording and copying."""

import copy
import os
import weakref
from multiprocessing.util import Finalize, register_after_fork
from typing import Any, Literal, TypeAlias, TypeVar

import numpy as np
from gymnasium import spaces

from _replay2048 import native

from ._arrays import Boards, Path, as_record
from ._game import Game

OnIllegal: TypeAlias = Literal["ignore", "raise"]
Self = TypeVar("Self", bound="Base")

RENDER_MODES = ["ansi", "rgb_array"]
RENDER_FPS = 8
# Gymnasium's own vector environments put each `info["seed"]` in an `int64`.
RANDOM_SEEDS = 2**62


def settings(
    size: str, rules: str, max_moves: int | None, max_illegal: int | None, on_illegal: OnIllegal
) -> native.Settings:
    if not isinstance(size, str):
        raise TypeError(f'size must be a string such as "4x4", not {size!r}')
    if on_illegal not in ("ignore", "raise"):
        raise ValueError(f'on_illegal must be "ignore" or "raise", not {on_illegal!r}')
    return native.Settings(size, rules, max_moves, max_illegal, on_illegal == "raise")


class Base:
    render_mode: str | None

    def _set_up(
        self, games: native.Environments, record: Path | bool | None, player: str, mode: str | None
    ) -> spaces.Space[Boards]:
        """Returns the space of one board."""
        if mode not in (None, *RENDER_MODES):
            raise ValueError(f'render_mode must be "ansi" or "rgb_array", not {mode!r}')
        native.check_player(player)
        self._games, self._player, self.render_mode = games, player, mode
        if record is not None and record is not False:
            self.record_to(record)
        return spaces.Box(0, games.max_exponent, games.shape, np.uint8)

    def record_to(self, record: Path | Literal[True]) -> None:
        """Records each episode that ends from now on, as the option `record` does.

        A copy of an environment records nothing until this is called.
        """
        self._games.record(None if record is True else as_record(record), self._player)
        self._close_at_exit()
        _recording.add(self)
        # A worker of `multiprocessing` drops its finalizers after the fork.
        register_after_fork(self, Base._close_at_exit)

    def _close_at_exit(self) -> None:
        # Unlike `atexit`, this runs in a worker of `multiprocessing`, and only in this process.
        Finalize(self, self._games.close, exitpriority=0)

    def take_games(self) -> list[Game]:
        """The episodes that have ended since the last call, under `record=True`."""
        replays = self._games.take()
        if replays is None:
            raise RuntimeError("games are kept only with record=True")
        return [Game(replay) for replay in replays]

    def _frames(self) -> list[str] | list[Boards] | None:
        if self.render_mode is None:
            return None
        return self._games.texts() if self.render_mode == "ansi" else self._games.pictures()

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_games": self._games.to_json()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _games=native.Environments.from_json(state["_games"]))

    def __copy__(self: Self) -> Self:
        clone = object.__new__(type(self))
        vars(clone).update(vars(self), _games=self._games.copy())
        return clone

    def __deepcopy__(self: Self, memo: dict[int, Any]) -> Self:
        clone = memo[id(self)] = copy.copy(self)
        rest = {name: value for name, value in vars(self).items() if name != "_games"}
        vars(clone).update(copy.deepcopy(rest, memo))
        return clone


_recording: weakref.WeakSet[Base] = weakref.WeakSet()


def _after_fork() -> None:
    """The parent writes the games so far, and this process those that it goes on to play."""
    for env in _recording:
        env._games.disown_games()
        env._close_at_exit()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)


def check_options(options: dict[str, Any] | None) -> None:
    if options:
        raise ValueError(f"reset takes no options, but was given {', '.join(map(str, options))}")
