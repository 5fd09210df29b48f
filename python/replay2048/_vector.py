"""Many games in one native object, as a Gymnasium vector environment."""

import functools
import operator
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from gymnasium import vector
from gymnasium.vector import AutoresetMode
from numpy.typing import ArrayLike, NDArray

from _replay2048 import native

from . import _base
from ._arrays import SEEDS, Boards, Masks, Path, as_actions, as_seeds
from ._spaces import Actions, VectorActions


class VectorEnv(_base.Base, vector.VectorEnv[Boards, ArrayLike, NDArray[Any]]):
    """Games that move in step. `gymnasium.make_vec("replay2048/2048-v0", num_envs=N)` makes one.

    Each plays as an `Env` with the same options would.

    Args:
        num_envs: The number of games.
        autoreset_mode: With "NextStep", the step after a game's last ignores its action, and shows
            the next game. With "SameStep", the last step already does, and `info` has `final_obs`
            and `final_info`.
    """

    metadata = {  # noqa: RUF012
        "render_modes": _base.RENDER_MODES,
        "render_fps": _base.RENDER_FPS,
        "autoreset_mode": AutoresetMode.NEXT_STEP,
    }

    def __init__(
        self,
        num_envs: int = 1,
        size: str = "4x4",
        rules: str = "classic",
        *,
        record: Path | bool | None = None,
        player: str = "",
        max_moves: int | None = None,
        max_illegal: int | None = None,
        on_illegal: _base.OnIllegal = "ignore",
        render_mode: str | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
    ) -> None:
        # Some releases of Gymnasium close even an environment that could not be made.
        self.closed = True
        mode = AutoresetMode(autoreset_mode)
        if mode is AutoresetMode.DISABLED:
            raise ValueError('autoreset_mode must be "NextStep" or "SameStep"')
        settings = _base.settings(size, rules, max_moves, max_illegal, on_illegal)
        games = native.Environments(settings, num_envs, mode.value, keeps_moves=False)
        self.metadata = {**self.metadata, "autoreset_mode": mode}
        self.num_envs = operator.index(num_envs)
        self.single_observation_space = self._set_up(games, record, player, render_mode)
        self.observation_space = vector.utils.batch_space(
            self.single_observation_space, self.num_envs
        )
        self.single_action_space = Actions(4)
        self.action_space = VectorActions(np.full(self.num_envs, 4))
        self.closed = False

    def reset(
        self, *, seed: int | Sequence[int] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Boards, dict[str, Any]]:
        """Starts game i on `seed + i`, or on `seed[i]`. With no seed, each starts its next."""
        _base.check_options(options)
        if seed is None and not self._games.is_reset:
            seed = int(self.np_random.integers(_base.RANDOM_SEEDS))
        seeds = None if seed is None else self._seeds(seed)
        super().reset(seed=seeds[0] if seeds else None)
        boards, masks, played, scores = self._games.reset(seeds)
        return boards, _info(masks, played, scores, _all_true(self.num_envs))

    def _seeds(self, seed: int | Sequence[int]) -> list[int]:
        if isinstance(seed, Iterable):
            return as_seeds(seed)
        [first] = as_seeds([seed])
        return [(first + index) % SEEDS for index in range(self.num_envs)]

    def step(
        self, actions: ArrayLike
    ) -> tuple[Boards, NDArray[np.float32], Masks, Masks, dict[str, Any]]:
        """Plays an action in each game."""
        stepped = self._games.step(as_actions(actions, self.num_envs))
        (boards, masks, seeds, scores), rewards, terminated, truncated, last = stepped
        info = _info(masks, seeds, scores, _all_true(self.num_envs))
        if last is not None:
            ended = terminated | truncated
            info.update(final_obs=last[0], _final_obs=ended)
            info.update(final_info=_info(*last[1:], ended), _final_info=ended)
        return boards, rewards, terminated, truncated, info

    def action_masks(self) -> Masks:
        """The legal actions of each game."""
        return self._games.masks()

    def render(self) -> tuple[Any, ...] | None:
        """Each board, as the `render_mode` asks."""
        frames = self._frames()
        return tuple(frames) if frames else None

    def close_extras(self, **kwargs: Any) -> None:
        """Records the episodes under way, and writes the archive if there is one."""
        self._games.close()


@functools.lru_cache(maxsize=8)
def _all_true(count: int) -> Masks:
    """It is read-only, since every step shares it."""
    mask = np.ones(count, np.bool_)
    mask.flags.writeable = False
    return mask


def _info(
    masks: Masks, seeds: NDArray[np.uint64], scores: NDArray[np.int64], where: Masks
) -> dict[str, Any]:
    """By Gymnasium's convention, `_key` says which games have a `key`."""
    return {
        "action_mask": masks,
        "seed": seeds,
        "score": scores,
        "_action_mask": where,
        "_seed": where,
        "_score": where,
    }
