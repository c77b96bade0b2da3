"""The big screen, and a player's screen at a party, told events with no terminal."""

from dataclasses import replace

import pytest

from battleship.player import commands as cmd
from battleship.player import events as ev
from battleship.player.events import ExitStatus, Score, Side
from battleship.protocol.outcome import Pause, Presence, Reason, Stage, Verdict
from battleship.rules.ruleset import CLASSIC
from battleship.rules.shots import Miss
from battleship.ui.pages.party.games import PAGE_SECONDS
from battleship.ui.pages.party.model import LINGER, WatcherModel
from battleship.ui.pages.party.page import FRAME, WatcherPage
from battleship.ui.terminal.canvas import Capabilities
from tests.ui.fake_match import OURS, FakeMatch, connected, drawn, game_over, square, text_of

JOIN = "battleship join 192.168.1.5"
LISTENING = ev.Listening(
    7441, ("192.168.1.5",), None, (JOIN,), CLASSIC, ("https://192.168.1.5:7442/",), party=True
)
NAMES = ("Ada", "Bob", "Cy", "Di")
DONE = ev.Ended(ExitStatus.DONE)


def standings(stage=Stage.PLAYING, names=NAMES, *, rounds=1, own=False):
    players = tuple(
        ev.Standing(name, "", False, Presence.READY, at + 1, len(names) - at - 1, at, 40.0, 0)
        for at, name in enumerate(names)
    )
    you = (players[-1], players[0]) if own else ()
    return ev.Standings(stage, CLASSIC, 90, rounds, 3, 6, None, players, *you)


def seen(host, *events):
    return [ev.Seen(host.encode(), event) for event in events]


def game(host, guest):
    started = ev.Started(1, CLASSIC, Score(), hints=False, placing=False)
    return seen(host, connected(guest, name=host), started, ev.YourTurn(1))


class Watcher:
    def __init__(self, *events):
        self.model, self.sent, self.now = WatcherModel(), [], 0.0
        self.opened = []
        self.page = WatcherPage(
            self.model, lambda command, typed="": self.sent.append(command), self.opened.append
        )
        self.tell(*events)

    def tell(self, *events, after=0.0):
        self.now += after
        for event in events:
            self.model.apply(event, self.now)
        self.wait = self.page.tick(self.now)
        return self

    def press(self, *keys):
        for key in keys:
            self.page.press(key, self.now)
        return self.tell()

    @property
    def text(self):
        return text_of(drawn(self.page, now=self.now))


def test_a_gathering_shows_how_to_join_and_who_has_and_starts_on_enter():
    screen = Watcher(LISTENING, standings(Stage.GATHERING))
    assert all(part in screen.text for part in (JOIN, *LISTENING.links, "4 players", "Bob", "▄"))
    assert screen.press("enter").sent == [cmd.StartParty()]


@pytest.mark.parametrize(
    ("keys", "command"),
    [(("r", "down", "enter"), cmd.RemovePlayer("Bob")), ("e", cmd.EndParty()), ("q", cmd.Quit())],
)
def test_the_organiser_confirms_each_order_and_a_watcher_gives_none(keys, command):
    screen = Watcher(LISTENING, standings())
    assert screen.press(*keys, "escape", "y").sent == []
    assert screen.press(*keys, "y").sent == [command]
    assert {*Watcher(standings()).press(*keys, "y").sent} <= {cmd.Quit()}


def test_the_pick_stays_on_its_player_when_the_order_changes():
    screen = Watcher(LISTENING, standings()).press("r", "down")
    screen.tell(standings(names=NAMES[::-1])).press("enter", "y")
    assert screen.sent == [cmd.RemovePlayer("Bob")]


def test_games_take_turns_on_a_small_screen_and_their_clocks_run_down():
    clock = seen("Cy", ev.ForfeitClock(90, None))
    screen = Watcher(LISTENING, standings(), *game("Ada", "Bob"), *game("Cy", "Di"), *clock)
    assert "Ada to call" in screen.text
    assert "Cy to call  1:22" in screen.tell(after=PAGE_SECONDS).text


def test_a_finished_game_lingers_with_its_fleets_and_then_gives_up_its_place():
    ruled = ev.Ruling(b"Ada", ("Ada", "Bob"), "Ada", "Bob", Reason.SUNK, "", None)
    screen = Watcher(LISTENING, standings(names=NAMES[:2]), *game("Ada", "Bob"))
    screen.tell(*seen("Ada", ev.FleetFixed(OURS), game_over()), ruled, *game("Bob", "Ada"))
    assert all(part in screen.text for part in ("Ada wins", "Ada beat Bob.", "No shots"))
    assert "Bob to call" in screen.tell(after=LINGER).text


def test_shots_ask_for_no_paint_while_one_is_due():
    screen = Watcher(LISTENING, standings(), *game("Ada", "Bob"))
    screen.tell(*seen("Ada", ev.Landed(1, Side.YOU, square("A1"), Miss())))
    assert (screen.page.idle, screen.wait) == (False, FRAME)
    assert screen.tell(after=FRAME).page.idle


def test_a_contest_gives_win_rates():
    assert "100% (44% to 100%)" in Watcher(standings(rounds=100)).text


def test_the_podium_stays_until_a_key():
    screen = Watcher(LISTENING, standings(Stage.OVER), DONE).tell(after=1000)
    assert ("Ada wins the party." in screen.text, screen.page.done) == (True, False)
    assert screen.press("x").page.done


def test_a_watcher_picks_a_game_follows_it_and_keeps_the_verdict_in_view():
    screen = Watcher(ev.GamesFound((ev.NearbyGame("Ada", "classic", "192.168.1.5", False),)))
    assert screen.press("enter").sent == [cmd.Choose(0)]
    screen.tell(*game("Ada", "Bob"), *seen("Ada", ev.Chatted(Side.OPPONENT, "hello")))
    assert "Bob says: hello" in screen.text
    screen.tell(*seen("Ada", ev.FleetFixed(OURS), game_over()), DONE)
    assert ("VERIFIED" in screen.text, screen.page.done) == (True, False)


@pytest.mark.parametrize("stage", [Stage.GATHERING, Stage.PLAYING, Stage.OVER])
@pytest.mark.parametrize("players", [1, 2, 128])
def test_any_party_is_drawn_in_any_window_and_names_stay_text(stage, players):
    names = [f"{n}[red]\x1b[2J\u202e船" * (1 + n % 9) for n in range(players)]
    games = [e for pair in zip(names[::2], names[1::2], strict=False) for e in game(*pair)]
    screen = Watcher(LISTENING, standings(stage, names), *games)
    player = FakeMatch().tell(ev.Readied(True), standings(stage, names, own=True))
    for size, ascii_only in [((40, 18), False), ((80, 24), True), ((160, 45), False)]:
        for page in (screen.page, player.page):
            canvas = drawn(page, size, Capabilities(ascii_only=ascii_only))
            text = text_of(canvas)
            assert {len(row) for row in canvas.rows} == {size[0]}
            assert ("[red]" in text, "\x1b" in text, "\u202e" in text) == (True, False, False)
            assert text.isascii() or not ascii_only


def at_party():
    return FakeMatch().tell(ev.Readied(True), standings(own=True))


def test_a_player_sees_their_place_and_can_sit_out_and_come_back():
    match = at_party()
    assert "You are 4th of 4, with 0 won and 3 lost. Next you play Ada." in match.text
    assert "SITTING OUT" in match.press("-").tell(ev.Readied(False)).text
    assert match.press(" ").sent == [cmd.SitOut(), cmd.BeReady()]


def test_our_clock_is_always_shown_and_theirs_when_they_are_slow():
    match = at_party().placing().tell(ev.ForfeitClock(90, 90))
    assert "1:30" in match.text
    assert "1:30" not in match.tell(ev.FleetFixed(OURS)).text
    match.now = 60
    assert all(part in match.text for part in ("Bob forfeits", "0:30"))


def test_leaving_with_unsent_chat_threatens_a_forfeit_only_during_a_game():
    match = at_party().playing().press("/", "h", "i")
    assert "You forfeit" in match.press("c-c").text
    assert "chat has not been sent" in match.press("n").tell(game_over()).press("c-c").text


def test_a_forfeit_is_called_one_and_the_next_game_is_offered_in_place_of_a_rematch():
    forfeit = replace(game_over(None), reason=Reason.FORFEIT, verdict=Verdict.UNVERIFIED)
    match = at_party().placing()
    assert "resume" not in match.press("c-c").text
    text = match.press("n").tell(forfeit).text
    assert ("YOU WIN BY FORFEIT" in text, "next game" in text) == (True, True)
    assert ("rematch" in text, "UNVERIFIED" in text) == (False, False)
    assert "Waiting for Ada" in match.press(" ").tell(ev.Readied(True)).text


def test_a_player_sees_their_last_result_and_the_podium_and_then_the_program_ends():
    match = at_party().playing().tell(game_over(), standings(Stage.OVER, own=True), DONE)
    for expected in ("YOU WIN", "Ada wins the party."):
        assert (expected in match.text, match.page.done) == (True, False)
        match.now += match.page.tick(match.now)
    assert match.tell().page.done


def test_a_guest_is_told_of_watchers_and_can_play_unwatched():
    match = FakeMatch().tell(connected(), ev.Offered(Side.OPPONENT, 1, CLASSIC, watchers=True))
    assert "Others may watch" in match.text
    assert match.press("*").sent == [cmd.Propose({"watchers": False})]


def test_a_place_that_no_organiser_should_send_still_gets_a_podium():
    final = standings(Stage.OVER)
    odd = tuple(player._replace(place=0) for player in final.players)
    assert "3 won, 0 lost" in Watcher(replace(final, players=odd)).text


def room(stage=Stage.GATHERING, names=NAMES, *, own=False, **flags):
    table = standings(stage, names)
    players = tuple(player._replace(free=True, **flags) for player in table.players)
    return replace(table, players=players, you=players[-1] if own else None, stays=True)


def in_lobby():
    return FakeMatch().tell(ev.Readied(True), room(own=True))


def test_a_free_player_challenges_a_person_or_the_computer():
    person = in_lobby().press("down", "enter").wait().press("enter").sent[0]
    computer = in_lobby().press("right", "enter").wait().press("enter").sent[0]
    assert (person.opponent, person.computer) == ("Ada", False)
    assert (computer.opponent, computer.computer) == ("hard", True)


def test_neither_enter_nor_space_accepts_a_challenge():
    match = in_lobby().tell(ev.Challenged(Side.OPPONENT, "Ada", CLASSIC, 3))
    assert match.press("enter").wait().press(" ").sent == []
    assert match.press("y").sent == [cmd.Answer(accept=True)]


def test_a_friendlys_result_stays_when_the_opponent_leaves_first():
    match = in_lobby().tell(replace(connected(), friendly=True), ev.Started(1, CLASSIC, Score(), 0))
    assert match.tell(ev.FleetFixed(OURS), game_over()).press("=").sent[-1] == cmd.ToLobby()
    assert "YOU WIN  Bob has left." in match.tell(ev.Parted("Gone."), ev.Readied(True)).text
    assert "FREE" in match.press(" ").tell(ev.Readied(True)).text


def test_a_forfeit_is_still_told_when_the_next_game_starts_at_once():
    how = Reason.FORFEIT, Verdict.UNVERIFIED, None, Score(1, 0), None, "You win. Bob stalled."
    match = at_party().placing().tell(ev.Forfeited(1, Side.YOU, *how), ev.Readied(True))
    assert "Last game: You win. Bob stalled." in match.placing(opponent="Cy").text


def test_an_awaited_player_sees_the_countdown_on_their_result():
    waiting = replace(room(Stage.PLAYING, own=True, awaited=True), ends_in=90)
    text = at_party().playing().tell(game_over(), waiting).wait(10).text
    assert all(part in text for part in ("Press Space, or the party ends", "1:20"))


def test_every_screen_says_why_the_party_is_paused():
    table = replace(standings(own=True), paused=Pause.SUSPENDED)
    players = at_party(), at_party().playing(), at_party().playing().tell(game_over())
    for screen in (Watcher(LISTENING), Watcher(), *players):
        assert "asleep" in screen.tell(table).text


def test_the_organiser_sets_up_opens_the_page_and_plays_again():
    screen = Watcher(LISTENING, ev.Arranged(CLASSIC, 1, None, 90, ()), room(Stage.OVER))
    assert "6 games, about 25 min" in screen.text
    screen.press("+", "up", "right", "enter").tell(after=1).press("b").press("enter")
    assert screen.sent == [cmd.Arrange(CLASSIC, 1, None, 90, ("hard",)), cmd.PlayAgain()]
    assert screen.opened == [*LISTENING.links]


@pytest.mark.parametrize("size", [(40, 18), (80, 24), (160, 45)])
def test_a_full_room_with_friendlies_and_a_league_is_drawn_in_any_window(size):
    names = [f"Player {n}" for n in range(20)]
    league = ev.League(tuple(ev.LeaguePlace(name, 1, 1, 1) for name in names), 1)
    screen = Watcher(LISTENING, room(names=names), league, *game(*names[:2]))
    text = "".join(text_of(drawn(screen.page, size, now=now)) for now in (0, PAGE_SECONDS))
    assert all(part in text for part in ("The league", "20 players", JOIN))
    player = FakeMatch().tell(ev.Readied(True), room(names=names, own=True)).press("up")
    assert "Player 9" in text_of(drawn(player.page, size))


def test_the_form_keeps_the_bots_that_are_files():
    screen = Watcher(LISTENING, ev.Arranged(CLASSIC, 1, None, 90, ("/ada.py",)), room(Stage.OVER))
    screen.press("+", "up", "right", "enter")
    assert screen.sent == [cmd.Arrange(CLASSIC, 1, None, 90, ("/ada.py", "hard"))]


def test_the_podium_counts_those_who_share_its_last_step():
    final = standings(Stage.OVER)
    level = (*final.players[:3], final.players[3]._replace(place=3))
    assert "Cy +1" in Watcher(replace(final, players=level)).text


def test_a_player_at_the_podium_is_told_of_a_lost_link():
    match = at_party().tell(replace(standings(Stage.OVER, own=True), stays=True))
    assert "Ada wins the party." in match.text
    assert "NO LINK" in match.tell(ev.OutOfTouch("Lost touch.")).text
