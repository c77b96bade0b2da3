"""Who can play as a bot: a level or a file, as a command names them, or else a function."""

import ast
import os
import sys
import warnings
from collections import Counter, defaultdict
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
_MOST_LISTED = 10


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


def find_bots(
    arguments: Iterable[str], tell: Callable[[str], None] = lambda left_out: None
) -> list[Level | BotFile]:
    """Each is a level, a file, or a folder. `tell` hears what a folder holds besides bots."""
    found: list[Level | BotFile] = []
    for given in arguments:
        if given.lower() not in list(Level) and _is_folder(given):
            found += _bots_in(given, tell)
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


def may_be_helper(module: str) -> bool:
    """Whether importing this name can mean a file beside the bot."""
    return module not in sys.stdlib_module_names and module != "battleship"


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


def _bots_in(given: str, tell: Callable[[str], None]) -> list[BotFile]:
    """Hidden files, and Python's own such as __pycache__, are passed over without a word."""
    try:
        paths = sorted(_path_of(given).iterdir(), key=lambda path: (path.name.casefold(), path))
        paths = [p for p in paths if not (p.name[0] == "." or p.stem[:2] == p.stem[-2:] == "__")]
        trees = {path: _nodes(path) for path in paths if _is_python(path) and path.name[0] != "_"}
    except OSError as error:
        raise BadBot(f"Cannot read the folder {given}: {error.strerror}.") from None
    imported = {name for path in trees for name in _imports(trees[path]) if name != path.stem}
    bots, left_out = [], defaultdict[str, list[str]](list)
    for path in paths:
        if why := _why_no_bot(path, imported, trees.get(path, [])):
            left_out[why].append(path.name)
        else:
            bots.append(BotFile(path, str(Path(given, path.name))))
    notices = [f"Left out of {given}: {_some(names)}. {why}" for why, names in left_out.items()]
    if not bots:
        advice = " ".join(notices) or "A bot's file name ends in .py."
        raise BadBot(f"There is no bot in the folder {given}.\n{advice}")
    for notice in notices:
        tell(notice)
    return bots


def _why_no_bot(path: Path, imported: set[str], nodes: list[ast.AST]) -> str:
    is_folder = os.path.isdir(path)  # noqa: PTH112
    importable = is_folder or _is_python(path)
    if importable and path.stem in imported and may_be_helper(path.stem) and not _has_shoot(nodes):
        return "A module that another file imports is a helper, unless it has a shoot."
    if is_folder:
        return "A folder inside it is not searched. Move its bots up, or name that folder too."
    if not importable:
        return "A bot is a file whose name ends in .py."
    return "A name that begins with _ is not entered." if path.name[0] == "_" else ""


def _is_python(path: Path) -> bool:
    return path.suffix.lower() == ".py" and os.path.isfile(path)  # noqa: PTH113


def _some(names: list[str]) -> str:
    more = len(names) - _MOST_LISTED
    return ", ".join(names[:_MOST_LISTED]) + f" and {more} more" * (more > 0)


def _nodes(path: Path) -> list[ast.AST]:
    try:
        return list(ast.walk(parsed(path)))
    except (OSError, SyntaxError, ValueError, RecursionError):
        return []  # it is reported when it is played


def _imports(nodes: list[ast.AST]) -> list[str]:
    plain = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    names = plain + [node.module or "" for node in nodes if isinstance(node, ast.ImportFrom)]
    return [name.partition(".")[0] for name in names]


def _has_shoot(nodes: list[ast.AST]) -> bool:
    return any("shoot" in (getattr(node, "name", ""), getattr(node, "id", "")) for node in nodes)
