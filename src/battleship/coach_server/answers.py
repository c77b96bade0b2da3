"""The coach's answers as frames. They are slow to work out, and so is this module to load."""

from collections.abc import Iterator, Sequence

from battleship.coach import words
from battleship.coach.exposure import review_revealed
from battleship.coach.hints import hint
from battleship.coach.lessons import Lesson, headline, lessons
from battleship.coach.review import Review, call_sizes, review_shots
from battleship.coach_server.games import SeenGame
from battleship.inference.odds import chances
from battleship.net.channel import Refused
from battleship.protocol import limits
from battleship.protocol.coach_frames import (
    CoachFrame,
    Hinted,
    JudgedShot,
    NoAdvice,
    Reviewed,
    Taught,
)
from battleship.rules.ruleset import Role
from battleship.rules.shots import Shot, ShotGrid
from battleship.rules.square import all_squares


def give_hint(game: SeenGame) -> list[CoachFrame]:
    """Raises `Refused`."""
    grid = ShotGrid(game.rules, _shots(game, game.role))
    if game.marked.issuperset(grid.untried()):
        raise Refused(NoAdvice.NOT_NOW, "No square is left to suggest.")
    found = hint(grid, game.marked.difference(grid.replies))
    return [Hinted(found.square, _fitted(words.of_hint(*found)))]


def give_review(game: SeenGame) -> list[CoachFrame]:
    """Nobody's earlier fleets are used, so it tells nothing of what `hard` has learnt."""
    reviews = {role: _review(game, role) for role in Role}
    ours, taught = reviews[game.role], lessons(reviews[game.role])
    hinted = {
        role: [role is game.role and shot.square in game.marked for shot in reviews[role].shots]
        for role in Role
    }
    # Isolated, so that a name that is written right to left cannot reverse its sentence.
    opponent = game.opponent if game.opponent.isascii() else f"\u2068{game.opponent}\u2069"
    names = {game.role: "You", game.role.other: opponent}
    shooting = {role: words.of_shooting(names[role], reviews[role], hinted[role]) for role in Role}
    return [
        *_judged(game, game.role, ours, taught),
        *_judged(game, game.role.other, reviews[game.role.other], ()),
        Reviewed(
            headline(ours, hinted[game.role]),
            tuple(Taught(lesson.text, lesson.advice) for lesson in taught),
            _fitted(words.of_placement(review_revealed(game.rules, game.fleet))),
            tuple(shooting[Role.HOST]),
            tuple(shooting[Role.GUEST]),
        ),
    ]


def _shots(game: SeenGame, role: Role) -> list[Shot]:
    return [Shot(shot.square, shot.reply) for shot in game.played if shot.by is role]


def _review(game: SeenGame, role: Role) -> Review:
    turns = call_sizes(shot.opens_call for shot in game.played if shot.by is role)
    return Review(tuple(review_shots(game.rules, _shots(game, role), turns)))


def _judged(
    game: SeenGame, role: Role, review: Review, taught: Sequence[Lesson]
) -> Iterator[JudgedShot]:
    lesson_of = {shot: nth for nth, lesson in enumerate(taught, 1) for shot in lesson.shots}
    grid, turn = ShotGrid(game.rules), 0
    for number, shot in enumerate(review.shots, 1):
        yield JudgedShot(
            role,
            shot.best,
            min(100, round(100 * shot.worth)),
            shot.sound,
            _fitted(words.of_shot(shot)),
            lesson_of.get(number),
            _percentages(grid) if shot.turn != turn else None,
        )
        grid.mark(shot.square, shot.reply)
        turn = shot.turn


def _percentages(grid: ShotGrid) -> bytes:
    """0 and 100 are kept for what is certain."""
    known = chances(grid)
    each = (known.get(square, 0) for square in all_squares(grid.rules.size))
    return bytes(min(99, max(1, round(100 * p))) if 0 < p < 1 else 100 * (p > 0) for p in each)


def _fitted(sentences: str) -> str:
    return limits.clipped(sentences, limits.ADVICE_BYTES)
