import numpy as np
import pytest

import replay2048


def slide_left(board):
    for row in board:
        tiles, merged = [tile for tile in row if tile], []
        while tiles:
            tile = tiles.pop(0)
            merges = bool(tiles) and tiles[0] == tile
            merged.append(tile + (tiles.pop(0) > 0 if merges else 0))
        row[:] = merged + [0] * (len(row) - len(merged))


def slid(board, action):
    board = board.copy()
    slide_left(np.rot90(board, action + 1))
    return board


def foreign_game(seed, bug=None, fours=0.1):
    """A game from an environment of its own, with random actions and perhaps a bug."""
    rng, board = np.random.default_rng(seed), np.zeros((4, 4), int)

    def spawn(board):
        empty = np.flatnonzero(board == 0)
        cell = empty[0] if bug == "first cell" and rng.random() < 0.1 else rng.choice(empty)
        board.flat[cell] = 1 + (rng.random() < fours)

    for _ in range(1 if bug == "one tile" else 2):
        spawn(board)
    boards, actions = [board], []
    while any((slid(board, action) != board).any() for action in range(4)):
        action = rng.integers(4)
        after = slid(board, action)
        is_legal = (after != board).any()
        is_skipped = bug == "full board" and board.all()
        if (is_legal and not is_skipped) or (bug == "always spawns" and not after.all()):
            spawn(after)
        board = after
        boards.append(board)
        actions.append((action + 1) % 4 if bug == "LURD" else action)
        if bug == "ends on illegal" and not is_legal:
            break
    return np.array(boards), actions


def fault(*game, **options):
    with pytest.raises(replay2048.TrajectoryError) as raised:
        replay2048.from_trajectory(*game, **options)
    return raised.value


def many(count, **options):
    return zip(*[foreign_game(seed, **options) for seed in range(count)], strict=True)


def test_fair_games_become_replays():
    boards, actions = many(60)
    games = replay2048.from_trajectory(boards, actions, terminated=True)
    assert all(game.status == "legal" and game.finished for game in games)
    assert (games[0].boards[-1] == boards[0][-1]).all()
    assert len(games[0].actions) < len(actions[0])
    tiles = np.where(boards[0], 2.0 ** boards[0], 0)
    assert replay2048.from_trajectory(tiles, actions[0], tiles=True).verdict == games[0].verdict
    with pytest.raises(ValueError, match="tiles=True"):
        replay2048.from_trajectory(tiles, actions[0])


@pytest.mark.parametrize(
    ("bug", "rule", "words"),
    [
        ("one tile", "start", "this has 1 tile"),
        ("LURD", "action_order", 'give the order as "LURD"'),
        ("ends on illegal", "end_on_illegal", "ends on an illegal action"),
        ("always spawns", "spawn_after_illegal", "changes nothing, yet a tile spawned"),
        ("full board", "no_spawn", "merged tiles on a full board"),
    ],
)
def test_each_known_bug_is_named(bug, rule, words):
    error = fault(*many(5, bug=bug))
    assert error.rule == rule
    assert str(error).startswith(f"game {error.game}, step {error.step}: ")
    assert words in str(error)


def test_another_order_can_be_given():
    assert replay2048.from_trajectory(*foreign_game(1, "LURD"), order="LURD").finished


def test_a_game_may_be_cut_short_but_not_end_early():
    replay2048.evaluate(replay2048.Engine(1), [1], record=".", max_moves=1200)
    game = replay2048.load("1.r2048")
    won = int((game.boards.max(axis=(1, 2)) == 11).argmax())
    at_2048 = game.boards[: won + 1], game.actions[:won]
    assert (fault(*at_2048).rule, fault(*at_2048).step) == ("end_at_2048", won - 1)
    no_last_tile = replay2048.afterstates(game.boards[won - 1])[0][game.actions[won - 1]]
    assert fault([*game.boards[:won], no_last_tile], game.actions[:won]).rule == "end_at_2048"
    assert replay2048.from_trajectory(*at_2048, terminated=False).max_tile == 2048
    assert replay2048.from_trajectory(game.boards, game.actions).score == game.score
    assert fault(game.boards, game.actions, terminated=True).rule == "early_end"


def test_a_wrong_step_is_placed():
    start = [[1, 1], [0, 0]]
    for after, rule in [
        ([[1, 1], [1, 0]], "slide"),
        ([[2, 3], [0, 0]], "wrong_spawn"),
        ([[2, 1], [1, 0]], "wrong_spawn"),
    ]:
        error = fault([[start, start], [start, start, after]], [[0], [0, 3]], terminated=False)
        assert (error.game, error.step, error.rule) == (1, 1, rule)
    assert fault([start], [3]).rule == fault([start, start], [4]).rule == "form"


def test_many_games_show_wrong_odds():
    assert fault(*many(40, fours=0.2)).rule == fault(*many(5, fours=0)).rule == "share_of_fours"
    error = fault(*many(60, bug="first cell"))
    assert (error.rule, error.step) == ("spawn_place", None)
    assert "on the first empty cell" in str(error)
