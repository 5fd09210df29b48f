"""Action spaces that can sample from `info["action_mask"]`.

Gymnasium's own spaces take only masks of `int8`, with which `worths[~mask]` would silently pick the
wrong actions. Ours are of `bool`.
"""

from typing import TYPE_CHECKING, Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

if TYPE_CHECKING:
    Discrete = spaces.Discrete[np.int64]
    MultiDiscrete = spaces.MultiDiscrete[np.int64]
else:
    # These are generic only in the latest releases of Gymnasium.
    Discrete, MultiDiscrete = spaces.Discrete, spaces.MultiDiscrete


class Actions(Discrete):
    def sample(self, mask: Any = None, probability: Any = None) -> np.int64:
        if isinstance(mask, np.ndarray) and mask.dtype == np.bool_:
            mask = mask.astype(np.int8)
        return super().sample(mask, probability)


class VectorActions(MultiDiscrete):
    def sample(self, mask: Any = None, probability: Any = None) -> NDArray[np.int64]:
        if isinstance(mask, np.ndarray) and mask.shape == (len(self), 4) and probability is None:
            draws = np.where(mask, self.np_random.random(mask.shape), -1)
            return np.asarray(draws.argmax(axis=1), np.int64)
        return super().sample(mask, probability)
