import pytest

from tests.evenings.model import Broken
from tests.evenings.simulation import simulate


@pytest.mark.parametrize("seed", [1])
def test_every_promise_is_kept_over_several_evenings(seed):
    assert simulate(seed, runs=6)["games"] > 1


def test_a_seed_always_gives_the_same_evenings(capsys):
    def trace():
        simulate(3, runs=2, trace=True)
        return capsys.readouterr().out

    assert trace() == trace() != ""


@pytest.mark.parametrize(
    ("mend", "promise"),
    [("code", "a private game needs its code"), ("giving-way", "invited guest|an old game")],
)
def test_the_simulation_finds_a_fault_whose_mend_is_taken_out(mend, promise):
    with pytest.raises(Broken, match=promise):
        for seed in range(2, 40):
            simulate(seed, without=mend)


@pytest.mark.parametrize("seed", [587, 911])
def test_a_host_that_is_killed_while_it_settles_a_match_has_still_given_it_up(seed):
    assert simulate(seed)["matches given up"]


ONCE_BROKEN = {
    83: "two lingering windows",
    207: "a series set aside",
    573: "a host who resigned",
    704: "a resignation unheard",
    1784: "a guest who owes only a reveal",
}


@pytest.mark.parametrize("seed", ONCE_BROKEN, ids=ONCE_BROKEN.get)
def test_evenings_that_once_broke_a_promise_keep_it(seed):
    assert simulate(seed, between=False)["refusals"] > 1
