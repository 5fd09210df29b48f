"""The Python environments' speed on one thread, beside the row-table loop and other environments.

    pip install . gymnasium-2048 envpool open_spiel
    python benches/python.py

Another environment that is not installed is left out. Each figure is the median of rounds in which
all take turns.
"""

import importlib
import importlib.util
import json
import random
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np

import replay2048

GAMES, STEPS, SINGLE_STEPS, ROUNDS = 4096, 500, 20_000, 7
ID = "replay2048/2048-v0"

Contender = Callable[[], float]
"""It plays one round, and returns its steps a second."""


def rate(count: int, work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return count / (time.perf_counter() - began)


def table_loop() -> Contender:
    build = ["cargo", "bench", "--bench", "verify", "--no-run", "--message-format", "json"]
    lines = subprocess.check_output(build, cwd=Path(__file__).parent).splitlines()
    built = [row for row in map(json.loads, lines) if row.get("target", {}).get("name") == "verify"]
    return lambda: float(subprocess.check_output([built[0]["executable"], "baseline"]))


def vector(size: str = "4x4", record: bool | str = False, steps: int = STEPS) -> Contender:
    """Random legal moves, which are chosen beforehand. A step that only restarts is not counted."""
    envs = gymnasium.make_vec(ID, num_envs=GAMES, size=size)
    envs.action_space.seed(1)
    (_, info), script, moves = envs.reset(seed=1), [], 0
    for _ in range(steps):
        script.append(envs.action_space.sample(info["action_mask"]))
        moves += int(info["action_mask"].any(axis=1).sum())
        info = envs.step(script[-1])[4]

    def play() -> float:
        with tempfile.TemporaryDirectory() as folder:
            target = Path(folder, record) if isinstance(record, str) else record
            timed = gymnasium.make_vec(ID, num_envs=GAMES, size=size, record=target)
            timed.reset(seed=1)

            def work() -> None:
                for actions in script:
                    timed.step(actions)
                if isinstance(record, str):
                    timed.close()

            return rate(moves, work)

    return play


def single(name: str, steps: int) -> Contender:
    """Random actions, legal or not."""
    env, script = gymnasium.make(name), np.random.default_rng(1).integers(4, size=steps).tolist()

    def work() -> None:
        env.reset(seed=1)
        for action in script:
            _, _, terminated, truncated, _ = env.step(action)
            if terminated or truncated:
                env.reset()

    return lambda: rate(steps, work)


def envpool(module: Any) -> Contender:
    """Random actions, of which the illegal ones and the restarts count too."""
    envs = module.make_gymnasium("Game2048-v1", num_envs=GAMES, num_threads=1)
    script = np.random.default_rng(1).integers(4, size=(20, GAMES), dtype=np.int32)
    envs.reset()
    return lambda: rate(script.size, lambda: [envs.step(actions) for actions in script])


def open_spiel(module: Any) -> Contender:
    """Random legal moves. Its caller must draw the tiles too."""
    game, rng = module.load_game("2048"), random.Random(1)

    def work() -> None:
        state, moves = game.new_initial_state(), 0
        while moves < SINGLE_STEPS:
            if state.is_terminal():
                state = game.new_initial_state()
            elif state.is_chance_node():
                state.apply_action(rng.choices(*zip(*state.chance_outcomes(), strict=True))[0])
            else:
                state.observation_tensor(0)
                state.apply_action(rng.choice(state.legal_actions()))
                moves += 1

    return lambda: rate(SINGLE_STEPS, work)


def on_boards(work: Callable[[Any], object], times: int) -> Contender:
    envs = gymnasium.make_vec(ID, num_envs=GAMES)
    envs.action_space.seed(1)
    boards, info = envs.reset(seed=1)
    for _ in range(60):
        boards, _, _, _, info = envs.step(envs.action_space.sample(info["action_mask"]))
    return lambda: rate(times * GAMES, lambda: [work(boards) and None for _ in range(times)])


def main() -> None:
    contenders = {"the row-table loop, in Rust": table_loop()}
    engine = replay2048.Engine(depth=2, threads=1)
    contenders |= {
        "4,096 games": vector(),
        "4,096 games, recorded in memory": vector(record=True),
        "4,096 games, recorded and written to a zip": vector(record="games.zip"),
        "4,096 games of 3x3": vector("3x3"),
        "4,096 games of 5x5": vector("5x5", steps=50),
        "one game": single(ID, SINGLE_STEPS),
        "afterstates (boards)": on_boards(replay2048.afterstates, 100),
        "Engine(depth=2).worths (boards)": on_boards(lambda boards: len(engine.worths(boards)), 1),
    }
    others: list[tuple[str, str, Callable[[Any], Contender]]] = [
        ("envpool", "envpool, 4,096 games", envpool),
        ("pyspiel", "OpenSpiel", open_spiel),
        (
            "gymnasium_2048",
            "gymnasium-2048",
            lambda _: single("gymnasium_2048/TwentyFortyEight-v0", SINGLE_STEPS // 10),
        ),
    ]
    for module, name, make in others:
        if importlib.util.find_spec(module):
            contenders[name] = make(importlib.import_module(module))
    rounds = [[play() for play in contenders.values()] for _ in range(ROUNDS)]
    medians = [statistics.median(rates) for rates in zip(*rounds, strict=True)]
    print(f"{'Steps a second':<44}{'':>14}{'of the loop':>14}")
    for name, median in zip(contenders, medians, strict=True):
        print(f"{name:<44}{median:>14,.0f}{median / medians[0]:>14.3g}")


if __name__ == "__main__":
    main()
