"""The terminal itself, and all that differs between platforms: modes, keys, size and suspending.

Taking it over needs no library, so that the first screen comes at once. Keys typed while trio is
still loading wait in the terminal, unechoed.
"""

import codecs
import math
import os
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from types import FrameType
from typing import Self

from battleship.ui.terminal.decoder import ESCAPE_WAIT, Decoder
from battleship.ui.terminal.keys import Input
from battleship.ui.terminal.painter import END_FRAME, MOUSE_OFF, SHOW_CARET
from battleship.ui.terminal.streams import is_terminal
from battleship.ui.thread_writer import ThreadWriter

# Save the title, go to the alternate screen, mark pastes, and never wrap a line.
_ENTER = "\x1b[22;0t\x1b[?1049h\x1b[?2004h\x1b[?7l"
# The title is blanked first, for terminals that cannot bring back the one that was saved.
_LEAVE = (
    f"{END_FRAME}{MOUSE_OFF}\x1b[0m\x1b[?7h\x1b[?2004l\x1b[?1049l{SHOW_CARET}"
    "\x1b]2;\x1b\\\x1b[23;0t"
)
_CANCEL_SEQUENCE = "\x18"
_WRITE_WAIT = 0.25
"""Seconds for a terminal to take what was written, before we go on without it."""


if sys.platform == "win32":
    import ctypes
    import msvcrt
    from ctypes import wintypes

    _FATAL_SIGNALS = (signal.SIGTERM, signal.SIGBREAK)
    _PROCESSED_INPUT, _LINE_INPUT, _ECHO_INPUT, _QUICK_EDIT = 0x1, 0x2, 0x4, 0x40
    _EXTENDED_FLAGS, _VIRTUAL_TERMINAL_INPUT = 0x80, 0x200
    _PROCESSED_OUTPUT, _VIRTUAL_TERMINAL_OUTPUT = 0x1, 0x4
    _SIZE_POLL = 0.25
    _KEY_EVENT, _ALT_KEY = 0x1, 0x12

    class _InputRecord(ctypes.Structure):
        """The console's INPUT_RECORD, laid out as for a key."""

        _fields_ = (
            ("kind", wintypes.WORD),
            ("down", wintypes.BOOL),
            ("repeats", wintypes.WORD),
            ("key", wintypes.WORD),
            ("scan_code", wintypes.WORD),
            ("unit", wintypes.WORD),
            ("held", wintypes.DWORD),
        )

    def _get_mode(handle: int) -> int:
        mode = wintypes.DWORD()
        ctypes.windll.kernel32.GetConsoleMode(wintypes.HANDLE(handle), ctypes.byref(mode))
        return mode.value

    def _set_mode(handle: int, mode: int) -> bool:
        kernel = ctypes.windll.kernel32
        return bool(kernel.SetConsoleMode(wintypes.HANDLE(handle), wintypes.DWORD(mode)))

    def _draws_escapes(handle: int) -> bool:
        """A console from before Windows 10 refuses this mode."""
        found = _get_mode(handle)
        accepted = _set_mode(handle, found | _PROCESSED_OUTPUT | _VIRTUAL_TERMINAL_OUTPUT)
        _set_mode(handle, found)
        return accepted

    class _Device:
        def __init__(self) -> None:
            self._input = msvcrt.get_osfhandle(sys.stdin.fileno())
            self._output = msvcrt.get_osfhandle(sys.stdout.fileno())
            self._found = _get_mode(self._input), _get_mode(self._output)
            self._characters = codecs.getincrementaldecoder("utf-16-le")("replace")

        def make_raw(self) -> None:
            # Quick edit would keep the mouse for selecting text.
            cooked = _PROCESSED_INPUT | _LINE_INPUT | _ECHO_INPUT | _QUICK_EDIT
            keys, text = self._found
            _set_mode(self._input, keys & ~cooked | _EXTENDED_FLAGS | _VIRTUAL_TERMINAL_INPUT)
            _set_mode(self._output, text | _PROCESSED_OUTPUT | _VIRTUAL_TERMINAL_OUTPUT)

        def restore(self) -> None:
            ctypes.windll.kernel32.FlushConsoleInputBuffer(wintypes.HANDLE(self._input))
            _set_mode(self._input, self._found[0])
            _set_mode(self._output, self._found[1])

        def write(self, text: str) -> None:
            # Only sys.stdout reaches the console as Unicode, whatever the code page.
            sys.stdout.write(text)
            sys.stdout.flush()

        def discard_output(self) -> None:
            """A console keeps no queue of output."""

        async def wait_for_keys(self) -> None:
            import trio

            await trio.lowlevel.WaitForSingleObject(self._input)

        def read(self) -> str | None:
            """What has been typed, without waiting. None if the console has gone."""
            kernel, handle = ctypes.windll.kernel32, wintypes.HANDLE(self._input)
            count, records = wintypes.DWORD(), (_InputRecord * 4096)()
            if not kernel.GetNumberOfConsoleInputEvents(handle, ctypes.byref(count)):
                return None
            if count.value and not kernel.ReadConsoleInputW(
                handle, records, len(records), ctypes.byref(count)
            ):
                return None
            units = (
                record.unit.to_bytes(2, "little") * max(1, record.repeats)
                for record in records[: count.value]
                # A character entered by Alt and its number comes as Alt is let go.
                if record.kind == _KEY_EVENT and record.unit
                if record.down or record.key == _ALT_KEY
            )
            return self._characters.decode(b"".join(units))

        async def notice_disturbances(
            self, disturbed: Callable[[], None], suspend: Callable[[], None]
        ) -> None:
            import trio

            size = _size()
            while True:
                await trio.sleep(_SIZE_POLL)
                if size != (size := _size()):
                    disturbed()

        def stop(self) -> None:
            """Windows has no job control."""

else:
    import select
    import termios
    import tty

    _FATAL_SIGNALS = (signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT)

    class _Device:
        def __init__(self) -> None:
            self._input, self._output = sys.stdin.fileno(), sys.stdout.fileno()
            self._found = termios.tcgetattr(self._input)
            self._characters = codecs.getincrementaldecoder(sys.stdin.encoding)("replace")

        def make_raw(self) -> None:
            with suppress(termios.error):
                mode = termios.tcgetattr(self._input)
                mode[tty.IFLAG] &= ~(termios.IXON | termios.ICRNL | termios.INLCR | termios.IGNCR)
                mode[tty.LFLAG] &= ~(termios.ECHO | termios.ICANON | termios.IEXTEN | termios.ISIG)
                mode[tty.CC][termios.VMIN], mode[tty.CC][termios.VTIME] = 1, 0
                termios.tcsetattr(self._input, termios.TCSANOW, mode)

        def restore(self) -> None:
            with suppress(termios.error):
                # Mouse reports that were never read would be typed at the shell.
                termios.tcflush(self._input, termios.TCIFLUSH)
                termios.tcsetattr(self._input, termios.TCSANOW, self._found)

        def write(self, text: str) -> None:
            # Not through sys.stdout, whose lock a stalled write would hold for ever.
            data = text.encode(sys.stdout.encoding, "replace")
            while data:
                try:
                    data = data[os.write(self._output, data) :]
                except BlockingIOError:
                    select.select([], [self._output], [])

        def discard_output(self) -> None:
            with suppress(termios.error):
                termios.tcflush(self._output, termios.TCOFLUSH)
                # On Linux, making room does not wake a write that waits for it. This does.
                termios.tcflow(self._output, termios.TCOOFF)
                termios.tcflow(self._output, termios.TCOON)

        async def wait_for_keys(self) -> None:
            import trio

            try:
                await trio.lowlevel.wait_readable(self._input)
            except OSError:  # on macOS, kqueue refuses a terminal that was opened as /dev/tty
                await trio.to_thread.run_sync(select.select, [self._input], [], [], 0.25)

        def read(self) -> str | None:
            """What has been typed, without waiting. None if the terminal has gone."""
            try:
                # Checked again, since a suspension empties the input and a read would then block.
                if not select.select([self._input], [], [], 0)[0]:
                    return ""
                data = os.read(self._input, 4096)
            except BlockingIOError:
                return ""
            except OSError:
                return None
            return self._characters.decode(data) if data else None

        async def notice_disturbances(
            self, disturbed: Callable[[], None], suspend: Callable[[], None]
        ) -> None:
            import trio

            with trio.open_signal_receiver(signal.SIGWINCH, signal.SIGTSTP, signal.SIGCONT) as got:
                # The size may have changed before there was anyone to tell.
                disturbed()
                async for number in got:
                    if number == signal.SIGTSTP:
                        suspend()
                    elif number == signal.SIGCONT:
                        # After a SIGSTOP, the shell has put its own modes back.
                        self.make_raw()
                    disturbed()

        def stop(self) -> None:
            """Stop the whole job, as the terminal does for Ctrl-Z. Returns when it goes on."""
            handler = signal.signal(signal.SIGTSTP, signal.SIG_DFL)
            os.killpg(os.getpgrp(), signal.SIGTSTP)
            signal.signal(signal.SIGTSTP, handler)


def _size() -> tuple[int, int]:
    """Asked of the terminal, since COLUMNS and LINES go stale at the first resize."""
    try:
        columns, lines = os.get_terminal_size(sys.stdout.fileno())
    except OSError:
        columns = lines = 0
    return columns or 80, lines or 24


def has_screen() -> bool:
    """Whether there is a terminal both ways, and one with an alternate screen."""
    if not (is_terminal(sys.stdin) and is_terminal(sys.stdout)):
        return False
    if sys.platform == "win32":
        return _draws_escapes(msvcrt.get_osfhandle(sys.stdout.fileno()))
    return os.environ.get("TERM", "dumb") not in ("dumb", "unknown", "")


class Terminal:
    """Taken over on entering, and given back on every way out that a process can see coming."""

    size = staticmethod(_size)
    _parting_text = ""

    def __enter__(self) -> Self:
        self._device = _Device()
        self.writer = ThreadWriter()
        self._guarded = [n for n in _FATAL_SIGNALS if signal.getsignal(n) == signal.SIG_DFL]
        for number in self._guarded:
            signal.signal(number, self._die)
        sys.stdout.flush()
        self._take()
        return self

    def __exit__(self, *_: object) -> None:
        self._give_back(self._parting_text)
        self.writer.close()
        for number in self._guarded:
            signal.signal(number, signal.SIG_DFL)

    def write(self, text: str) -> None:
        self.writer.put(self._device.write, text)

    def flush(self) -> bool:
        """Block until the terminal has taken all that was written, or clearly is not reading."""
        return self.writer.wait(_WRITE_WAIT)

    def print_on_exit(self, lines: list[str]) -> None:
        """Leave these on the main screen, once it is back."""
        self._parting_text = "".join(f"{line}\r\n" for line in lines)

    def suspend(self) -> None:
        self._give_back()
        self._device.stop()
        self._take()

    async def notice_disturbances(self, disturbed: Callable[[], None]) -> None:
        """Call back whenever the size has changed, or the screen may have been written over."""
        await self._device.notice_disturbances(disturbed, self.suspend)

    async def read(self, deliver: Callable[[list[Input]], None]) -> None:
        """Hand over keys as they come. Returns if the terminal is closed."""
        import trio

        decoder, last, due = Decoder(), trio.current_time(), math.inf
        while True:
            with trio.move_on_at(due):
                await self._device.wait_for_keys()
            text, now = self._device.read(), trio.current_time()
            if text is None:
                return
            inputs = decoder.feed(text, now - last)
            if text:
                last, due = now, now + ESCAPE_WAIT
            elif now >= due:
                inputs, due = decoder.pause(), math.inf
            if inputs:
                deliver(inputs)

    def _take(self) -> None:
        self._device.make_raw()
        self.write(_ENTER)

    def _give_back(self, text: str = "") -> None:
        if not self.flush():
            # Frames that nobody will see make way for what restores the terminal.
            self.writer.discard()
            self._device.discard_output()
            self.write(_CANCEL_SEQUENCE)
        self.write(_LEAVE + text)
        self.writer.wait(2 * _WRITE_WAIT)
        self._device.restore()

    def _die(self, number: int, _frame: FrameType | None) -> None:
        self._give_back()
        signal.signal(number, signal.SIG_DFL)
        signal.raise_signal(number)
