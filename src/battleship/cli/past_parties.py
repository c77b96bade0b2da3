"""The organiser's part of `history`: past tournaments, their final tables, and the league."""

import argparse
from datetime import UTC, datetime

from battleship.cli.arguments import UsageError
from battleship.party.league import Past, PastTournament, begin_season, read_past
from battleship.store.files import StoreError, reason
from battleship.store.home import Home
from battleship.ui import party_words
from battleship.ui.lines.jsonlines import standings_fields
from battleship.ui.lines.output import Output
from battleship.ui.words import count
from battleship.watch import party_news

_LISTED = 20


def list_parties(args: argparse.Namespace, home: Home, output: Output) -> None:
    try:
        past = begin_season(home) if args.new_season else read_past(home)
    except OSError as error:
        raise StoreError(f"A new season cannot be saved: {reason(error)}.") from None
    numbered = list(enumerate(past.tournaments, 1))
    if args.party and args.party > len(numbered):
        held = f"The last is number {len(numbered)}" if numbered else "None has been held here"
        raise UsageError(f"There is no party {args.party}.\n{held}.")
    for problem in past.skipped:
        output.event("notice", message=problem) if output.as_json else output.say(problem)
    if output.as_json:
        chosen = numbered[args.party - 1 : args.party] if args.party else numbered
        output.events(_as_event(*each) for each in chosen)
        if numbered and not args.party:
            league = party_news.league(past.league)
            players = [row._asdict() for row in league.players]
            output.event("league", season=past.season, parties=league.parties, players=players)
    elif args.party:
        number, tournament = numbered[args.party - 1]
        output.say(
            _line(number, tournament), *party_words.table(party_news.standings(tournament.table))
        )
    elif numbered or args.new_season:
        listed = [] if args.new_season else numbered if args.all else numbered[-_LISTED:]
        output.say(*_listing(listed), *_league(past))


def _listing(numbered: list[tuple[int, PastTournament]]) -> list[str]:
    lines = [_line(*each) for each in numbered]
    return [
        "Parties that you have organised:",
        *lines,
        "For a final table, add --party and its number.",
        "",
    ] * bool(lines)


def _league(past: Past) -> list[str]:
    league = party_news.league(past.league)
    if not league.parties:
        return [f"Season {past.season} of the league begins with the next party."]
    return [
        *party_words.league(league),
        "To begin the league afresh, add --new-season. Nothing is deleted.",
    ]


def _line(number: int, tournament: PastTournament) -> str:
    table = party_news.standings(tournament.table)
    size = f"{count(len(table.players), 'player')}, {count(table.played, 'game')}"
    about = f"{_date(tournament):%Y-%m-%d}, {table.rules.title}, {size}"
    return f"{number}. {about}. {party_words.podium(table)}"


def _as_event(number: int, tournament: PastTournament) -> dict[str, object]:
    table = party_news.standings(tournament.table)
    about = {"number": number, "date": _date(tournament).isoformat(), "season": tournament.season}
    results = {"played": table.played, "players": standings_fields(table)["players"]}
    return {"event": "party", **about, "rules": table.rules.title, **results}


def _date(tournament: PastTournament) -> datetime:
    return datetime.fromtimestamp(tournament.began, UTC).astimezone()
