import copy
import pickle

import numpy as np
import pytest
from conftest import make_vec
from gymnasium.wrappers.vector import DictInfoToList, RecordEpisodeStatistics

import replay2048

KEYS = ["action_mask", "seed", "score"]


def actions(steps, count):
    return np.random.default_rng(1).integers(4, size=(steps, count))


def assert_same(step, other):
    for ours, theirs in zip(step[:-1], other[:-1], strict=True):
        np.testing.assert_array_equal(ours, theirs)
    for key in KEYS:
        np.testing.assert_array_equal(step[-1][key], other[-1][key])


@pytest.mark.parametrize("mode", ["NextStep", "SameStep"])
@pytest.mark.parametrize("size", ["4x4", "3x2", "2x5"])
def test_it_plays_as_gymnasiums_vector_of_single_environments_does(size, mode):
    options = {"size": size, "max_moves": 100, "max_illegal": 4}
    ours = make_vec(19, autoreset_mode=mode, **options)
    sync = {"vectorization_mode": "sync", "vector_kwargs": {"autoreset_mode": mode}}
    theirs = make_vec(19, **sync, **options)
    assert_same(ours.reset(seed=7), theirs.reset(seed=7))
    endings = np.zeros(2)
    for each in actions(400, 19):
        step, expected = ours.step(each), theirs.step(each)
        assert_same(step, expected)
        endings += step[2].sum(), step[3].sum()
        for game in np.flatnonzero(expected[4].get("_final_obs", [])):
            assert (step[4]["final_obs"][game] == expected[4]["final_obs"][game]).all()
            for key in KEYS:
                assert np.all(
                    step[4]["final_info"][key][game] == expected[4]["final_info"][key][game]
                )
    assert endings.all()
    assert_same(ours.reset(), theirs.reset())
    assert step[0] in ours.observation_space


def test_a_returned_array_is_never_written_to_again():
    envs = make_vec(300, size="2x2")
    envs.reset(seed=1)
    steps = [(step, copy.deepcopy(step)) for step in map(envs.step, actions(40, 300))]
    for step, as_it_was in steps:
        assert_same(step, as_it_was)


@pytest.mark.parametrize("record", [None, True])
def test_a_pickle_plays_on_through_restarts(record):
    envs = make_vec(33, size="2x3", record=record)
    envs.reset(seed=list(range(100, 133)))
    for each in actions(60, 33):
        other = pickle.loads(pickle.dumps(envs))
        assert_same(other.step(each), envs.step(each))


def test_gymnasiums_wrappers_work():
    envs = DictInfoToList(RecordEpisodeStatistics(make_vec(5, size="2x2")))
    envs.reset(seed=1)
    infos = [info for each in actions(80, 5) for info in envs.step(each)[4] if "episode" in info]
    assert len(infos) > 5
    assert all(info["episode"]["r"] == info["score"] for info in infos)


def test_a_wrong_call_raises_and_changes_nothing():
    envs = make_vec(3, on_illegal="raise")
    _, info = envs.reset(seed=[1, 1, 1])
    legal = envs.action_space.sample(info["action_mask"])
    untouched = copy.deepcopy(envs)
    for wrong, error in [
        ([0, 1], ValueError),
        ([[0], [1], [2]], ValueError),
        ([0, 1, 4], ValueError),
        ([0, 1, 256], ValueError),
        ([0, 1, -256], ValueError),
        ([0.0, 1.0, 2.0], TypeError),
        ([True, False, True], TypeError),
        (([0, 1, 2], None), TypeError),
    ]:
        with pytest.raises(error):
            envs.step(wrong)
    with pytest.raises(ValueError, match="one seed for each of the 3 games"):
        envs.reset(seed=[1, 2])
    assert_same(envs.step(np.repeat(legal, 2)[::2].astype(np.int8)), untouched.step(legal))
    with pytest.raises(replay2048.IllegalActionError):
        [envs.step([3, 3, 3]) for _ in range(20)]
    with pytest.raises(ValueError, match="number of games"):
        make_vec(0)
