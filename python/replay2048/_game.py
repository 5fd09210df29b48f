"""Replays."""

import html
import json
import os
import pathlib
from functools import cached_property
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from _replay2048 import native

from ._arrays import Boards, Path


class Game:
    """A replay, and the verdict on it. In a notebook it shows as the viewer.

    Its figures and arrays go up to its first illegal move, if it has one.
    """

    def __init__(self, replay: native.Replay) -> None:
        self._replay = replay

    @cached_property
    def verdict(self) -> dict[str, Any]:
        """All that `replay2048 verify --json` says of it, such as `player` and `referee`."""
        verdict: dict[str, Any] = json.loads(self._replay.verdict())
        del verdict["file"]
        return verdict

    @property
    def status(self) -> Literal["verified", "legal", "rejected"]:
        """It is only "legal" if its tiles come from no seed or referee."""
        return self.verdict["status"]  # type: ignore[no-any-return]

    @property
    def error(self) -> str | None:
        """Why it is rejected."""
        return str(self.verdict["error"]["message"]) if "error" in self.verdict else None

    @property
    def seed(self) -> int | None:
        """The seed that gives all its tiles, if one does."""
        return None if self.verdict["seed"] is None else int(self.verdict["seed"])

    @property
    def size(self) -> str:
        """The rows and columns, such as "4x4"."""
        return str(self.verdict["size"])

    @property
    def score(self) -> int:
        """What its moves score, whatever its file claims."""
        return int(self.verdict["score"])

    @property
    def max_tile(self) -> int:
        """The value of its largest tile."""
        return int(self.verdict["max_tile"])

    @property
    def finished(self) -> bool:
        """Whether no move is left."""
        return bool(self.verdict["finished"])

    @cached_property
    def _steps(self) -> tuple[Boards, NDArray[np.uint8], NDArray[np.int64]]:
        arrays = self._replay.steps()
        for array in arrays:
            array.flags.writeable = False
        return arrays

    @property
    def boards(self) -> Boards:
        """The first board, and the one after each action."""
        return self._steps[0]

    @property
    def actions(self) -> NDArray[np.uint8]:
        """Its moves: 0 to 3 for up, right, down and left."""
        return self._steps[1]

    @property
    def rewards(self) -> NDArray[np.int64]:
        """The points of each action."""
        return self._steps[2]

    def save(self, path: Path, *, overwrite: bool = False) -> None:
        """Writes the format that the extension names, such as .r2048, .json, .html or .gif."""
        self._replay.save(os.path.expanduser(path), overwrite)

    def share_code(self) -> str:
        """The game in one line, which `load` and the `replay2048` command read."""
        return self._replay.share_code()

    def __bytes__(self) -> bytes:
        return self._replay.to_bytes()

    def __reduce__(self) -> tuple[Any, ...]:
        return load, (bytes(self),)

    def __repr__(self) -> str:
        moves = self.verdict["moves"]
        return f"<Game {self.size}, score {self.score:,}, {moves:,} moves, {self.status}>"

    def _repr_html_(self) -> str:
        # The frame keeps the viewer's styles and scripts apart from the notebook's.
        return (
            f'<iframe srcdoc="{html.escape(self._replay.page())}" sandbox="allow-scripts" '
            'title="2048 replay" style="width: 100%; max-width: 460px; height: 720px; border: 0">'
            "</iframe>"
        )


def load(source: Path | bytes) -> Game:
    """Reads a replay in any format: from a file, a share code, a game's link, text or bytes.

    A game that breaks the rules is returned too, with the status "rejected".

    Raises:
        ReplayError: It is not a replay, or is damaged.
        OSError: It cannot be opened.
    """
    if isinstance(source, bytes | bytearray | memoryview):
        return Game(native.load(bytes(source)))
    name = os.path.expanduser(source)
    if os.path.isdir(name):
        raise IsADirectoryError(f"{name} is a folder; load_all reads the games in it")
    # Only a string can be anything but a file's name.
    return Game(native.load(name if isinstance(source, str) else pathlib.Path(name)))


def load_all(path: Path) -> list[Game]:
    """Reads every replay in a folder, an archive or a log, in order of name.

    Any other file is skipped with a warning.
    """
    return [Game(replay) for replay in native.load_all(os.path.expanduser(path))]
