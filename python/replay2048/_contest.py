"""Playing before a referee."""

from _replay2048 import native

from ._arrays import Boards, Masks, Path, Policy, as_actions, as_record
from ._game import Game


def play_contest(
    policy: Policy,
    link: str,
    games: int = 1,
    *,
    player: str = "",
    record: Path | None = None,
    max_moves: int | None = None,
) -> list[Game]:
    """Lets a policy play attempts in a contest that allows bots, and returns the sealed games.

    The policy gets one board at a time, and first a practice board, so that one that cannot play
    uses no attempt. After an exception or Ctrl-C, the next call goes on with the attempt under way.

    Args:
        link: The contest's link, or an invitation to it.
        games: How many attempts to play. Fewer are played if the contest allows no more.
        player: The name to join under, if the link is not an invitation.
        record: A folder to save the games in. By default they go to your library.
        max_moves: An attempt is resigned after this many moves.

    Raises:
        ContestError: The referee cannot be reached, refuses, or contradicts itself.
        IllegalActionError: The policy's action changes nothing.
    """
    if games < 1 or (max_moves is not None and max_moves < 1):
        raise ValueError("games and max_moves must be at least 1")

    record = None if record is None else as_record(record)
    if record is not None and record.lower().endswith(".zip"):
        raise ValueError("sealed games are recorded in a folder, and not in an archive")

    def choose(boards: Boards, masks: Masks) -> int:
        return int(as_actions(policy(boards, masks), 1)[0])

    sealed = native.play_contest(choose, link, games, max_moves, player, record)
    return [Game(replay) for replay in sealed]
