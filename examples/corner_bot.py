#!/usr/bin/env python3
"""A tiny bot, which plays with or without --persistent:

replay2048 bot --exec "python3 examples/corner_bot.py" --games 10
"""

import json
import sys


def choose(board: list[list[int]], legal: str) -> str:
    """Keeps the tiles in the bottom left corner for as long as it can."""
    return next(move for move in "DLRU" if move in legal)


# Load a network here: with --persistent, this runs once for all games.

for line in sys.stdin:
    turn = json.loads(line)
    if "ending" in turn:
        # A game's last message takes no answer. Learn from its score and board here.
        continue
    print(choose(turn["board"], turn["legal"]), flush=True)

# The input has closed, so no game follows. Save the network here.
