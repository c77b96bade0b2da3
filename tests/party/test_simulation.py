import pytest

from tests.party.simulation import simulate


def story(seed):
    evening = simulate(seed)
    return [[type(event) for _, event in each.shown] for each in (evening.hall, *evening.everyone)]


@pytest.mark.parametrize("seed", [7, 13, 506])
def test_a_troubled_evening_keeps_every_promise(seed):
    assert simulate(seed).tally["screens compared"] > 0


def test_a_seed_always_gives_the_same_evening():
    assert story(5) == story(5)
