from itertools import product

import pytest

from tests.session.simulation import Crash, Cut, Schedule, simulate

EACH_PAIR = list(product([False, True], repeat=2))


@pytest.fixture(scope="module")
def calm():
    return simulate(Schedule(0))


@pytest.mark.parametrize(("inside", "silent"), EACH_PAIR)
def test_the_link_can_be_cut_at_every_frame(calm, inside, silent):
    assert calm.frames > 40
    # Each frame is cut in two of the four ways, which between them have all four traits.
    for frame in range(inside != silent, calm.frames, 2):
        assert simulate(Schedule(0, cuts={frame: Cut(inside, silent)})).frames > frame


@pytest.mark.parametrize(("after", "both"), EACH_PAIR)
def test_the_power_can_fail_at_every_write(calm, after, both):
    assert calm.writes > 80
    for write in range(after != both, calm.writes, 2):
        assert simulate(Schedule(0, crashes={write: Crash(after, both)})).writes > write


@pytest.mark.parametrize("refusals", [1, 6])
def test_the_disk_can_fill_at_every_write(calm, refusals):
    for write in range(refusals % 2, calm.writes, 2):
        assert simulate(Schedule(0, full={write: refusals})).writes > write


def test_a_backup_can_be_restored_and_a_derived_file_lost_at_any_time(calm):
    restored = Crash(after=True, both=False, power=False, backup=True)
    schedules = (Schedule(0, crashes={n: restored}, losses={n}) for n in range(0, calm.writes, 2))
    assert sum(simulate(schedule).restores for schedule in schedules) > 10


def test_random_schedules_end_verified():
    assert all(simulate(Schedule.random(seed)).lives for seed in [*range(38), 651, 1171])


@pytest.mark.parametrize("seed", [3265, 3416])
def test_a_guest_who_lingers_and_comes_back_with_no_bookmark_is_asked_for_their_reveal(seed):
    assert simulate(Schedule.random(seed)).crashed


@pytest.mark.parametrize("seed", [576, 2066, 3255])
def test_a_full_disk_only_delays_a_reveal_that_is_being_settled(seed):
    assert "cannot be finished and saved" in "".join(
        life.errors for life in simulate(Schedule.random(seed)).lives
    )


def test_without_fsync_the_simulation_fails(calm):
    simulate(Schedule(0), syncs=False)
    with pytest.raises(AssertionError):
        for write in range(calm.writes):
            simulate(Schedule(0, crashes={write: Crash(after=True, both=False)}), syncs=False)


def test_what_a_killed_process_left_unsynced_survives_a_later_power_cut():
    power_cut = Crash(after=True, both=True)
    for write in range(16):
        killed = Crash(after=False, both=False, power=False)
        assert simulate(Schedule(0, crashes={write: killed, 60: power_cut})).writes > 60
