"""A page's handshake: its proof, its code, and its seat."""

import base64
from random import Random

import pytest
import trio

from battleship.net.address import Address
from battleship.net.channel import Closed, Refused, StreamChannel
from battleship.net.handshake import CodeGuard, Me, greet_guest, greet_host
from battleship.net.memory_stream import stream_pair
from battleship.net.tls import secure_as_guest
from battleship.player import events as ev
from battleship.player.events import LinkState
from battleship.player.view import Phase
from battleship.protocol import limits
from battleship.protocol.crypto import PublicKey, Tag
from battleship.protocol.errors import Altered
from battleship.protocol.frames import KEY_PROOF, Admit, Auth, Cause, Hello, SeatRequest, Welcome
from battleship.protocol.record import Person
from battleship.rules.ruleset import Role
from battleship.web.channel import PageChannel
from tests.protocol.test_vectors import load, taken
from tests.table import GUEST, HOST, IDENTITIES, PAIRING, SMALL
from tests.web.served import HERE, STRANGER, Page, open_link, say_hello, serving, shake_hands

VECTOR = load("web")


class VectorNonce(Random):
    def randbytes(self, n):
        return PAIRING.host_nonce


async def greet_vector(auth):
    """The host's half of the handshake, given the vector's hello and then this `auth`."""
    near, far = stream_pair()
    channel, page = (StreamChannel(end, b"", b"", Address(HERE)) for end in (near, far))
    channel.from_page = PageChannel.from_page
    await page.send(taken(VECTOR["posts"][0]), auth)
    me = Me(IDENTITIES[HOST], Person("Ann", False), VectorNonce())
    return await greet_guest(channel, me, CodeGuard("amber-otter-427", me.rng)), page


async def test_the_host_answers_as_in_the_vectors():
    guest, page = await greet_vector(taken(VECTOR["posts"][1]))
    hello, admit = (taken(base64.b64decode(event[6:]).hex()) for event in VECTOR["events"][:2])
    assert (await page.expect(Hello), guest.barred) == (hello, None)
    assert guest.signature == admit.signature == bytes.fromhex(VECTOR["host"]["signature"])


@pytest.mark.parametrize("case", VECTOR["refused_proofs"], ids=lambda case: case["name"])
async def test_no_other_signature_proves_a_key(case):
    proof, right = (bytes.fromhex(each["signature"]) for each in (case, VECTOR[case["role"]]))
    key, tag = PublicKey(PAIRING.key(Role(case["role"]))), Tag[f"KEYPROOF_{case['role'].upper()}"]
    assert [key.signed(each, tag, PAIRING.id) for each in (proof, right)] == [False, True]
    if case["role"] == GUEST:
        with pytest.raises(Altered):
            await greet_vector(Auth(proof))


async def by_tcp(ada):
    where = Address(HERE, ada.port.number)
    return await secure_as_guest(await trio.open_tcp_stream(*where), where)


async def test_a_pages_proof_and_its_bare_code_are_nothing_on_the_game_port(tmp_path):
    async with serving(tmp_path, code="otter") as ada:
        channel = await by_tcp(ada)
        with pytest.raises(Closed):
            await shake_hands(channel, STRANGER, "otter")
        channel = await by_tcp(ada)
        pairing = (await say_hello(channel, STRANGER)).pairing
        proof = STRANGER.identity.sign(Tag.GUEST, channel.certificate, pairing.id)
        await channel.send(Auth(proof, code="otter"), SeatRequest((), False, True))
        assert (await channel.expect(Admit)).signature is None
        with pytest.raises(Refused, match="private game"):
            await channel.expect(Welcome)


async def refusal(client, code=None):
    channel, _ = await open_link(client)
    with pytest.raises(Refused) as refused:
        await shake_hands(channel, STRANGER, code)
    await channel.aclose()
    return refused.value.cause


async def test_a_guest_without_the_feature_is_told_so(tmp_path):
    async with serving(tmp_path) as ada, ada.client() as client:
        channel, _ = await open_link(client)
        await channel.send(STRANGER.hello(None))
        with pytest.raises(Refused, match=KEY_PROOF):
            await channel.expect(Hello)


async def test_wrong_codes_on_both_ports_are_one_count(tmp_path):
    async with serving(tmp_path, code="Amber Otter 427") as ada, ada.client() as client:
        assert ada.last(ev.Listening).links == (f"{ada.origin}/#code=Amber-Otter-427",)
        assert await refusal(client) == Cause.CODE_NEEDED
        for guess in ["", "amber", "amber-otter-4270", "é" * 250][
            : limits.WRONG_CODES_PER_MINUTE - 1
        ]:
            assert await refusal(client, guess) == Cause.WRONG_CODE
        channel = await by_tcp(ada)
        assert not (await greet_host(channel, STRANGER, "a fifth guess")).proved_code
        assert await refusal(client, "amber-otter-427") == Cause.TOO_MANY_CODES


async def test_a_pages_guesses_change_the_code_in_the_end():
    guard = CodeGuard("otter", Random(1))
    causes = {guard.check(f"10.0.0.{n}", "x") for n in range(limits.WRONG_CODES_IN_ALL)}
    assert (causes, guard.check(HERE, "otter")) == ({Cause.WRONG_CODE}, Cause.WRONG_CODE)


async def drop_out(ada, folder, **options):
    """A page joins, a game begins, and the page is closed."""
    bob = Page(ada, folder, fleet="random", **options)
    await ada.until(lambda: ada.view.phase.in_game and ada.view.opponent_ready, 20)
    bob.scope.cancel()
    await ada.until(lambda: ada.view.link is LinkState.LOST, 20)


async def test_a_code_is_needed_to_start_and_not_to_resume(tmp_path):
    async with serving(tmp_path / "ada", rules=SMALL, code="otter-1") as ada:
        await drop_out(ada, tmp_path / "bob", code="OTTER 1")
        Page(ada, tmp_path / "bob")
        await ada.until(lambda: ada.view.link is LinkState.RESTORED, 20)


async def test_a_page_that_lost_its_storage_gets_in_once_the_host_starts_afresh(tmp_path):
    async with serving(tmp_path / "ada", rules=SMALL) as ada, ada.client() as client:
        await drop_out(ada, tmp_path / "bob")
        old = ada.session.stored.id
        assert [await refusal(client), await refusal(client)] == [Cause.RESERVED] * 2
        assert len(ada.all(ev.SeatWanted)) == 1
        ada.type("afresh")
        assert ada.view.phase is Phase.WAITING
        Page(ada, tmp_path / "wiped")
        await ada.reach(Phase.PLACING)
        assert {mark.match for mark in ada.home.bookmarks()} == {old, ada.session.stored.id}
        assert await refusal(client) == Cause.FULL
        assert [type(event) for event in ada.type("afresh", "browser")] == [ev.Rejected] * 2


async def test_a_match_set_aside_by_mistake_resumes(tmp_path):
    async with serving(tmp_path / "ada", rules=SMALL) as ada:
        assert "free already" in ada.type("afresh")[0].message
        await drop_out(ada, tmp_path / "bob")
        ada.type("afresh")
        Page(ada, tmp_path / "bob")
        await ada.until(lambda: ada.view.opponent_ready, 20)
        assert ada.last(ev.Connected).resumed


async def test_the_page_is_served_from_when_the_host_asks(tmp_path):
    async with serving(tmp_path / "ada", browser=False) as ada:
        assert ada.last(ev.Listening).links == ()
        ada.type("browser", "browser")
        await ada.until(lambda: len(ada.all(ev.Invitation)) == 2, 20)
        assert {event.link for event in ada.all(ev.Invitation)} == {f"{ada.origin}/"}
        Page(ada, tmp_path / "bob")
        await ada.reach(Phase.PLACING)
