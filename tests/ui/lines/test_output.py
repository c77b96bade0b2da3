import io
import sys
import threading

import trio
from trio.testing import assert_no_checkpoints, wait_all_tasks_blocked

from battleship.ui.lines.output import Output
from battleship.ui.look import Look


class StalledPipe(io.BytesIO):
    def __init__(self):
        super().__init__()
        self.reading = threading.Event()

    def write(self, data):
        self.reading.wait(10)
        return super().write(data)


async def test_a_full_output_is_waited_for_until_it_is_read_and_nothing_is_dropped(monkeypatch):
    pipe, output = StalledPipe(), Output(Look(), as_json=False)
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(pipe, "ascii"))
    texts = [f"{number:1000}" for number in range(300)]
    with output.queued():
        output.write(texts[0])
        with assert_no_checkpoints():
            await output.wait_for_room()
        for text in texts[1:]:
            output.write(text)
        with trio.fail_after(10):
            async with trio.open_nursery() as nursery:
                nursery.start_soon(output.wait_for_room)
                nursery.start_soon(output.wait_for_room)
                await wait_all_tasks_blocked()
                assert len(nursery.child_tasks) == 2
                pipe.reading.set()
    assert pipe.getvalue().decode() == "".join(texts)
