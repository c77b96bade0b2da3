"""The front end that reads lines and writes lines. `--plain` and `--json` differ in the writer."""

from typing import Protocol

import trio

from battleship.player import commands as cmd
from battleship.player import events as ev
from battleship.player.events import Event
from battleship.player.interface import Do
from battleship.player.view import View
from battleship.ui.grammar import Query, Request, is_yes, meant_by, parse, read_line
from battleship.ui.lines.input import Lines, Timing, timing
from battleship.ui.lines.output import Output


class Writer(Protocol):
    """Turns events into lines of output."""

    view: View

    def show(self, event: Event) -> None: ...

    def answer(self, request: Query, typed: str) -> None: ...


class LineFrontEnd:
    """The `Player` that reads its commands from standard input."""

    def __init__(self, writer: Writer, output: Output, *, typed: bool, reads_input: bool) -> None:
        """`typed`: a person is at a terminal, so lines act at once and resigning asks first.

        A watcher, and a seat that a bot plays, read no input.
        """
        self._writer, self._view = writer, writer.view
        self._output = output
        self._typed, self._reads_input = typed, reads_input
        self._changed = trio.Event()

    def show(self, event: Event) -> None:
        self._writer.show(event)
        self._changed.set()

    async def play(self, do: Do) -> None:
        async with trio.open_nursery() as nursery:
            if self._reads_input:
                nursery.start_soon(self._obey, do)
            nursery.start_soon(self._quit_when_unread, do)
            while not self._view.ended:
                await self._change()
            nursery.cancel_scope.cancel()

    async def _quit_when_unread(self, do: Do) -> None:
        wait, own = self._output.broken.wait, trio.CapacityLimiter(1)
        await trio.to_thread.run_sync(wait, abandon_on_cancel=True, limiter=own)
        do(cmd.Quit())

    async def _change(self) -> None:
        if self._changed.is_set():
            self._changed = trio.Event()
        await self._changed.wait()

    async def _obey(self, do: Do) -> None:
        lines = Lines()
        while (line := await lines.next()) is not None:
            await self._output.wait_for_room()
            request = read_line(line, self._view)
            if request is None or not await self._may_go(request, lines):
                continue
            # A script's line may have been read before we knew that this is a party.
            if isinstance(request := meant_by(request, self._view), Query):
                self._writer.answer(request, line)
            else:
                do(request, line)
        while not (self._typed or self._view.needs_you):
            await self._change()
        do(cmd.Quit())

    async def _may_go(self, request: Request, lines: Lines) -> bool:
        if not self._typed:
            while (when := timing(meant_by(request, self._view), self._view)) is Timing.LATER:
                await self._change()
            return when is Timing.NOW
        if isinstance(request, cmd.ResignGame) and self._view.phase.in_game:
            self._writer.show(
                ev.Notice("Resign this game? Type yes or no. On any keyboard, + is yes.")
            )
            answer = await lines.next() or ""
            if not (is_yes(answer) or parse(answer, self._view) == request):
                self._writer.show(ev.Notice("Playing on."))
                return False
        return True
