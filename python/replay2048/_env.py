"""One game at a time, as a Gymnasium environment."""

from typing import Any

import gymnasium
import numpy as np

from _replay2048 import native

from . import _base
from ._arrays import Boards, Masks, Path, as_seeds
from ._game import Game
from ._spaces import Actions


class Env(_base.Base, gymnasium.Env[Boards, int | np.integer[Any]]):
    """The game of 2048. `gymnasium.make("replay2048/2048-v0")` makes one.

    The observation is the board, and the reward is the move's points. `info` has the legal actions
    as `action_mask`, and the episode's `seed` and `score`.

    Args:
        size: The rows and columns, from "2x2" to "8x8".
        rules: "classic", or "moves", under which each move earns 1.
        record: A folder or a `.zip` to save each episode in, or True to keep them for `take_games`.
        player: The name in the replays.
        max_moves: An episode is truncated after this many moves; by default, 10,000,000.
        max_illegal: And after this many illegal actions in a row; by default, 100.
        on_illegal: "ignore" such an action, or "raise" `IllegalActionError`.
        render_mode: "ansi" for text, or "rgb_array" for a picture.
    """

    metadata = {"render_modes": _base.RENDER_MODES, "render_fps": _base.RENDER_FPS}  # noqa: RUF012

    def __init__(
        self,
        size: str = "4x4",
        rules: str = "classic",
        *,
        record: Path | bool | None = None,
        player: str = "",
        max_moves: int | None = None,
        max_illegal: int | None = None,
        on_illegal: _base.OnIllegal = "ignore",
        render_mode: str | None = None,
    ) -> None:
        settings = _base.settings(size, rules, max_moves, max_illegal, on_illegal)
        games = native.Environments(settings, 1, "Disabled", keeps_moves=True)
        self.observation_space = self._set_up(games, record, player, render_mode)
        self.action_space = Actions(4)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Boards, dict[str, Any]]:
        """Starts the game of this seed. With none, it takes the last seed plus 2**32."""
        _base.check_options(options)
        seeds = None if seed is None else as_seeds([seed])
        super().reset(seed=seeds[0] if seeds else None)
        if seeds is None and not self._games.is_reset:
            seeds = [int(self.np_random.integers(_base.RANDOM_SEEDS))]
        boards, masks, played, _ = self._games.reset(seeds)
        return boards[0], {"action_mask": masks[0], "seed": int(played[0]), "score": 0}

    def step(
        self, action: int | np.integer[Any]
    ) -> tuple[Boards, float, bool, bool, dict[str, Any]]:
        """Plays 0, 1, 2 or 3: up, right, down or left."""
        board, reward, terminated, truncated, mask, seed, score = self._games.step_one(action)
        info = {"action_mask": mask, "seed": seed, "score": score}
        return board, reward, terminated, truncated, info

    def action_masks(self) -> Masks:
        """The legal actions, under the name that sb3-contrib looks for."""
        mask: Masks = self._games.masks()[0]
        return mask

    @property
    def game(self) -> Game:
        """The episode so far, as a replay."""
        return Game(self._games.current(self._player))

    def render(self) -> Any:
        """The board, as the `render_mode` asks."""
        frames = self._frames()
        return frames[0] if frames else None

    def close(self) -> None:
        """Records the episode under way, and writes the archive if there is one."""
        self._games.close()
