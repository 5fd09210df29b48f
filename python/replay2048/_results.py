"""Results that can be published."""

import json
import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from _replay2048 import native

from . import _base
from ._arrays import Path, Policy, as_actions, as_record, as_seeds


@dataclass(frozen=True, repr=False)
class Summary:
    """The result of some games. It prints as `replay2048 summary` prints it.

    An unfinished game counts at the score where it stopped.
    """

    complete: bool
    """Whether every replay is verified, and no game is missing, repeated or beyond checking."""
    games: int
    mean: float
    interval: tuple[float, float] | None
    """The 95% confidence interval of the mean. A single game has none."""
    tile_rates: dict[int, float]
    """For each tile up to the largest that was made, the share of games that made it."""
    endings: dict[str, int]
    """How many games ended in each way."""
    missing: int
    """How many games are known to be missing."""
    missing_seeds: list[int]
    """The seeds of up to 10,000 of them."""
    details: dict[str, Any]
    """All that `replay2048 summary --json` prints."""
    _text: str = field(compare=False)

    def __repr__(self) -> str:
        return self._text


def evaluate(
    policy: Policy,
    seeds: Iterable[int] = range(1, 1001),
    *,
    record: Path | None = None,
    size: str = "4x4",
    rules: str = "classic",
    player: str = "",
    batch_size: int = 4096,
    max_moves: int | None = None,
    max_illegal: int | None = None,
    on_illegal: _base.OnIllegal = "ignore",
) -> Summary:
    """Lets a policy play one game on each seed, and sums up all of them.

    Args:
        policy: It is called with up to `batch_size` boards and their masks, and returns an action
            for each. It is shown no game that has ended.
        record: A folder or a `.zip` to save the games in. It must have none of these seeds yet. If
            the policy raises an exception, only the games that have ended are saved.

    The other options are as for `Env`.
    """
    if not callable(policy) or isinstance(policy, type):
        raise TypeError("policy must be a function of boards and masks, or an object like Engine()")
    if batch_size < 1:
        raise ValueError("batch_size must be at least 1")
    record = None if record is None else as_record(record)
    settings = _base.settings(size, rules, max_moves, max_illegal, on_illegal)
    run = native.Evaluation(settings, as_seeds(seeds), batch_size, record, player)
    try:
        while (positions := run.positions()) is not None:
            run.play(as_actions(policy(*positions), len(positions[0])))
    finally:
        run.close()
    return _parse(*run.summary())


def summary(path: Path, seeds: Iterable[int] | None = None) -> Summary:
    """Verifies the games in a folder or an archive, and sums them up.

    Args:
        seeds: The seeds that should each have one game. Other games are left out. Without them, a
            seed is missing if it lies between two that are there.
    """
    wanted = None if seeds is None else as_seeds(seeds)
    return _parse(*native.summary(os.path.expanduser(path), wanted))


def _parse(printed: str, text: str) -> Summary:
    details = json.loads(printed)
    if len(details["groups"]) != 1:
        cause = "the games are not all of one kind" if details["groups"] else "there is no game"
        raise ValueError(f"{cause}\n{text}".strip())
    [group] = details["groups"]
    seeds = group["seeds"] or {"missing": 0, "missing_seeds": ""}
    ranges = [part.split("-") for part in seeds["missing_seeds"].split(",") if part]
    rates = {row["tile"]: row["rate"]["value"] for row in group["tiles"]}
    made_by_all = {2**exponent: 1.0 for exponent in range(1, min(rates).bit_length())}
    return Summary(
        complete=details["complete"],
        games=group["games"],
        mean=group["score"]["value"],
        interval=group["score"]["interval"] and tuple(group["score"]["interval"]),
        tile_rates=made_by_all | rates,
        endings=group["endings"],
        missing=seeds["missing"] + group["missing_attempts"],
        missing_seeds=[seed for ends in ranges for seed in range(int(ends[0]), int(ends[-1]) + 1)],
        details=details,
        _text=text,
    )
