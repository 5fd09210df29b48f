"""2048 for Gymnasium, with games that are recorded and can be verified.

Importing this registers the environment `replay2048/2048-v0`. A board is a `uint8` array of
exponents, with 0 for an empty cell. The actions 0 to 3 are up, right, down and left.
"""

import gymnasium

from _replay2048.native import VERSION as _VERSION
from _replay2048.native import ContestError, IllegalActionError, ReplayError, TrajectoryError

from ._arrays import Policy
from ._audit import from_trajectory
from ._contest import play_contest
from ._engine import Engine, afterstates
from ._env import Env
from ._game import Game, load, load_all
from ._results import Summary, evaluate, summary
from ._vector import VectorEnv

__version__ = _VERSION
__all__ = [
    "ContestError",
    "Engine",
    "Env",
    "Game",
    "IllegalActionError",
    "Policy",
    "ReplayError",
    "Summary",
    "TrajectoryError",
    "VectorEnv",
    "afterstates",
    "evaluate",
    "from_trajectory",
    "load",
    "load_all",
    "play_contest",
    "summary",
]

gymnasium.register(
    "replay2048/2048-v0", entry_point="replay2048:Env", vector_entry_point="replay2048:VectorEnv"
)
