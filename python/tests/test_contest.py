import json
import signal
import subprocess
import threading

import pytest
from conftest import COMMAND, corner, run

import replay2048


@pytest.fixture
def link():
    run("contest", "new", "machines", "--bots", "--open-entry", "--size", "3x3", "--attempts", "2")
    serve = [COMMAND, "serve", "--json", "--listen", "127.0.0.1:0"]
    with subprocess.Popen(serve, stdout=subprocess.PIPE, text=True) as server:
        yield f"http://{json.loads(server.stdout.readline())['listen']}/c/machines"
        server.send_signal(signal.SIGTERM)
        assert server.wait() == 0


def test_a_policy_plays_sealed_games_on_its_own_thread(link):
    def policy(boards, masks):
        assert threading.current_thread() is threading.main_thread()
        return corner(boards, masks)

    games = replay2048.play_contest(policy, link, 2, player="corner", record="sealed")
    assert [game.verdict["referee"]["attempt"] for game in games] == [1, 2]
    assert all(
        (game.status, game.seed, game.finished) == ("verified", None, True) for game in games
    )
    assert replay2048.summary("sealed").mean == (games[0].score + games[1].score) / 2
    page = link.replace("c/machines", f"g/{games[0].verdict['id']}")
    assert replay2048.load(page).score == games[0].score
    with pytest.raises(replay2048.ContestError, match="attempt"):
        replay2048.play_contest(policy, link, player="corner")


def test_a_broken_policy_loses_no_attempt(link):
    def breaks_late(boards, masks):
        # The warm-up's board is nearly empty, and every game fills its own.
        if (boards > 0).sum() > 6:
            raise ZeroDivisionError
        return corner(boards, masks)

    with pytest.raises(replay2048.IllegalActionError):
        replay2048.play_contest(lambda boards, masks: [0], link, player="corner")
    with pytest.warns(UserWarning, match="still under way"), pytest.raises(ZeroDivisionError):
        replay2048.play_contest(breaks_late, link, player="corner")
    [game] = replay2048.play_contest(corner, link, player="corner")
    assert game.verdict["referee"]["attempt"] == 1
