import errno

import trio
import trio.testing

from battleship.notation.fleetfile import FleetFile
from battleship.player import events as ev
from battleship.player.view import Phase
from battleship.store.files import LockedFile
from tests.peers import Network, Peer
from tests.table import GUEST, HOST, SMALL

SMALL_FILE = FleetFile.parse("fleet.txt", b"A1-C1\nA3-A4")


class Room:
    """Starts peers. Each role keeps its state folder, as one machine would."""

    def __init__(self, nursery, folder):
        self.nursery, self.folder, self.network = nursery, folder, Network()

    def start(self, role, machine=None, **options):
        peer = Peer(self.network, role, self.folder / (machine or role), **options)
        self.nursery.start_soon(peer.run)
        return peer

    async def pair(self, rules=SMALL, fleet=SMALL_FILE, **options):
        host = self.start(HOST, rules=rules, fleet=fleet, **options)
        guest = self.start(GUEST, accept_rules=True, fleet=fleet, **options)
        await self.quiet()
        assert host.view.phase.in_game
        return host, guest

    async def quiet(self):
        await trio.sleep(1.1)

    async def play(self, host, guest, *calls):
        for call in calls:
            [caller] = [peer for peer in (host, guest) if peer.view.phase is Phase.YOUR_TURN]
            caller.type(call)
            await trio.sleep(0.01)

    async def kill(self, peer):
        peer.scope.cancel()
        await self.quiet()


def notices(peer):
    return "\n".join(event.message for event in peer.all(ev.Notice))


def journal(peer):
    [path] = (peer.home.folder / "journals").iterdir()
    return path


def fill_disk(monkeypatch, peer):
    write = LockedFile.write

    def half_write(file, offset, data):
        full = file.path.is_relative_to(peer.home.folder)
        write(file, offset, data[: len(data) // 2] if full else data)
        if full:
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(LockedFile, "write", half_write)
