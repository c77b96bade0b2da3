import trio
import trio.testing

from battleship.player.view import Phase
from battleship.rules.fleetfile import FleetFile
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
