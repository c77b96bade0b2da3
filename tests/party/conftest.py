import pytest
import trio

from tests.party.hall import Hall
from tests.party.machines import on_the_mock_clock


@pytest.fixture
async def hall(nursery, tmp_path):
    assert isinstance(trio.lowlevel.current_clock(), trio.testing.MockClock)
    with on_the_mock_clock():
        yield lambda **settings: Hall(nursery, tmp_path, **settings)
