"""Who can play as a bot: a level or a file, as a command names them, or else a function."""

import ast
import os
import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from battleship.bots.level import Level
from battleship.protocol.limits import NAME_BYTES, PLAYERS, clipped
from battleship.protocol.names import plain_name, unlike

if TYPE_CHECKING:
    from battleship.bots.view import View

FILE_FOLDER = "file-"
_LEVELS = "easy, normal or hard"


class BadBot(ValueError):
    """An argument that names no bot: what is wrong, and on a second line what to do."""


class BotFile(NamedTuple):
    """A Python file that is to be played as a bot."""

    path: Path
    """Absolute, since a bot may change the working folder."""
    typed: str
    """As it was given, for messages and for commands that can be typed again."""


Entrant = Level | BotFile | Callable[["View"], object]


def find_bot(given: str) -> Level | BotFile:
    """A level's name means the level, even beside a file or a folder of that name."""
    if given.lower() in list(Level):
        return Level(given.lower())
    path = _path_of(given)
    if _is_folder(given):
        raise BadBot(f"{given} is a folder.\nGive one bot's file, or {_LEVELS}.")
    if not os.path.isfile(path):  # noqa: PTH113
        near = os.path.isfile(f"{path}.py")  # noqa: PTH113
        advice = f"Did you mean {given}.py?" if near else f"Give a Python file, or {_LEVELS}."
        raise BadBot(f"There is no bot called {given}.\n{advice}")
    return BotFile(path, given)


def find_bots(arguments: Iterable[str]) -> list[Level | BotFile]:
    """Each argument is a level, a file, or a folder of files."""
    found: list[Level | BotFile] = []
    for given in arguments:
        if given.lower() not in list(Level) and _is_folder(given):
            found += _bots_in(given)
        else:
            found.append(find_bot(given))
    if len(found) > PLAYERS:
        raise BadBot(f"That is {len(found)} bots.\nAt most {PLAYERS} can play.")
    return found


def stored_form(bot: Level | BotFile) -> str:
    """As a party keeps it. A path is absolute, so it is never a level's name."""
    return str(bot.path) if isinstance(bot, BotFile) else bot.value


def from_stored(text: str) -> Level | BotFile:
    if text in list(Level):
        return Level(text)
    return BotFile(Path(text), text.removeprefix(f"{Path.cwd()}{os.sep}"))


def name_of(entrant: Entrant) -> str:
    if isinstance(entrant, Level):
        return entrant.player_name
    name = entrant.path.stem if isinstance(entrant, BotFile) else getattr(entrant, "__name__", "")
    return clipped(name.encode(errors="replace").decode().strip(), NAME_BYTES) or "bot"


def folder_name(bot: Level | BotFile) -> str:
    """Of its state folder as a solo opponent. So each file has its own key, and its own score."""
    if isinstance(bot, Level):
        return bot
    from hashlib import sha256  # it is slow to load, and every command loads this module

    return FILE_FOLDER + sha256(os.fsencode(os.path.realpath(bot.path))).hexdigest()[:16]


def names_of(entrants: Sequence[Entrant]) -> list[str]:
    """All different. Files with one stem are told apart by their folders, or else by a number."""
    alike = Counter(plain_name(name_of(entrant)) for entrant in entrants)
    files = {entrant.path for entrant in entrants if isinstance(entrant, BotFile)}
    names: list[str] = []
    for entrant in entrants:
        name = name_of(entrant)
        if isinstance(entrant, BotFile) and alike[plain_name(name)] > 1:
            folders = {path.parent.name for path in files if path.stem == entrant.path.stem}
            name = f"{entrant.path.parent.name}/{name}" if len(folders) > 1 else name
        names.append(unlike(name, names))
    return names


def parsed(path: Path) -> ast.Module:
    """Raises `OSError`, `SyntaxError` or `ValueError`. It is read again if it has changed."""
    status = path.stat()
    return _parsed(path, status.st_mtime_ns, status.st_size)


@lru_cache(maxsize=4 * PLAYERS)
def _parsed(path: Path, *version: int) -> ast.Module:
    from importlib.util import decode_source

    data = path.read_bytes()
    try:
        text = decode_source(data)
    except (SyntaxError, UnicodeError):  # as Windows saves a file, in UTF-16 or in its code page
        from battleship.notation.fleetfile import decoded

        text = decoded(data)
    with warnings.catch_warnings(action="ignore"):
        return ast.parse(text, str(path))


def _path_of(given: str) -> Path:
    return Path(os.path.abspath(os.path.expanduser(given)))  # noqa: PTH100, PTH111


def _is_folder(given: str) -> bool:
    return bool(given) and os.path.isdir(_path_of(given))  # noqa: PTH112, which never raises


def _bots_in(given: str) -> list[BotFile]:
    """Its Python files, less the hidden ones and the modules that the others import."""
    try:
        paths = sorted(
            path
            for path in _path_of(given).iterdir()
            if path.suffix.lower() == ".py" and path.name[0] not in "._" and path.is_file()
        )
    except OSError as error:
        raise BadBot(f"Cannot read the folder {given}: {error.strerror}.") from None
    paths.sort(key=lambda path: path.name.casefold())
    trees = {path: _nodes(path) for path in paths}
    imported = {name for path in paths for name in _imports(trees[path]) if name != path.stem}
    paths = [path for path in paths if path.stem not in imported or _has_shoot(trees[path])]
    if not paths:
        raise BadBot(f"There is no bot in the folder {given}.\nA bot's file name ends in .py.")
    return [BotFile(path, str(Path(given, path.name))) for path in paths]


def _nodes(path: Path) -> list[ast.AST]:
    try:
        return list(ast.walk(parsed(path)))
    except (OSError, SyntaxError, ValueError, RecursionError):
        return []  # it is reported when it is played


def _imports(nodes: list[ast.AST]) -> list[str]:
    plain = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    return plain + [node.module or "" for node in nodes if isinstance(node, ast.ImportFrom)]


def _has_shoot(nodes: list[ast.AST]) -> bool:
    return any("shoot" in (getattr(node, "name", ""), getattr(node, "id", "")) for node in nodes)
