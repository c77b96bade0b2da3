import pytest

from tests.party.simulation import simulate


@pytest.mark.parametrize("seed", [0, 1])
def test_a_troubled_evening_keeps_every_promise(seed):
    assert simulate(seed).tally["sunk"] > 0
