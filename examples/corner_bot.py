#!/usr/bin/env python3
"""A tiny bot: replay2048 bot --exec "python3 examples/corner_bot.py" --games 10"""

import json
import sys


def choose(board: list[list[int]], legal: str) -> str:
    """Keeps the tiles in the bottom left corner for as long as it can."""
    return next(move for move in "DLRU" if move in legal)


for line in sys.stdin:
    turn = json.loads(line)
    print(choose(turn["board"], turn["legal"]), flush=True)
