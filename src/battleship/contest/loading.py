"""Running a bot's file afresh, so that no game can depend on the games before it."""

import ast
import builtins
import random
import sys
from collections.abc import Mapping, Sequence
from functools import lru_cache
from importlib.util import find_spec, resolve_name
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any, NoReturn

from battleship.contest.entrants import may_be_helper, parsed
from battleship.protocol.limits import PLAYERS

_RANDOM_FUNCTIONS = [name for name in random.__all__ if hasattr(random.Random, name)]


def load(path: Path, seed: str) -> ModuleType:
    """Raises whatever the file does."""
    return _Program(path.parent, seed).run(path, "__bot__")


class _Program:
    """One run of a file, with its own copies of `random` and of the modules beside it.

    Python's import keeps one module of each name for the whole process. Then one pupil's helper.py
    would stand in for another's, and its globals would last from game to game.
    """

    def __init__(self, folder: Path, seed: str) -> None:
        self._folder, self._seed = folder, seed
        self._modules: dict[str, ModuleType] = {}
        self._builtins = vars(builtins) | {"__import__": self._import, "input": _no_input}

    def run(self, path: Path, name: str) -> ModuleType:
        """The path is a file, or the folder of a package."""
        # dataclasses and pickle look a module up by its name, which must be nobody else's.
        module = ModuleType(f"bot_{abs(hash(str(path))):x}")
        self._modules[name] = sys.modules[module.__name__] = module
        is_package = path.is_dir()
        file = path / "__init__.py" if is_package else path
        package = name if is_package else name.rpartition(".")[0]
        vars(module).update(__file__=str(file), __package__=package, __builtins__=self._builtins)
        if not is_package or file.exists():
            exec(_compiled(parsed(file), file), vars(module))
        return module

    def _import(
        self,
        name: str,
        globals: Mapping[str, Any] | None = None,
        locals: Mapping[str, Any] | None = None,
        fromlist: Sequence[str] | None = (),
        level: int = 0,
    ) -> ModuleType:
        if level:
            name = resolve_name("." * level + name, (globals or {}).get("__package__"))
        top = name.partition(".")[0]
        if name == "random":
            return self._modules.get(name) or self._modules.setdefault(name, _random(self._seed))
        if not (may_be_helper(top) and self._is_beside(top)):
            return builtins.__import__(name, globals, locals, fromlist)
        module = self._module(name)
        for part in fromlist or ():
            if not hasattr(module, part) and self._find(f"{name}.{part}"):
                self._module(f"{name}.{part}")
        return module if fromlist else self._modules[top]

    def _is_beside(self, name: str) -> bool:
        """As in Python, a mere folder does not hide an installed package."""
        if name in self._modules:
            return True
        path = self._find(name)
        if path and path.is_dir():
            return (path / "__init__.py").exists() or not find_spec(name)
        return path is not None

    def _find(self, name: str) -> Path | None:
        path = self._folder.joinpath(*name.split("."))
        file = path.with_suffix(".py")
        return file if file.is_file() else path if path.is_dir() else None

    def _module(self, name: str) -> ModuleType:
        package, _, last = name.rpartition(".")
        parent = self._module(package) if package else None
        if name not in self._modules:
            if not (path := self._find(name)):
                raise ModuleNotFoundError(f"No module named {name!r}", name=name)
            module = self.run(path, name)
            if parent:
                setattr(parent, last, module)
        return self._modules[name]


@lru_cache(maxsize=4 * PLAYERS)
def _compiled(tree: ast.Module, path: Path) -> CodeType:
    return compile(tree, path, "exec", dont_inherit=True)


def _random(seed: str) -> ModuleType:
    """A `random` module with its own generator, so one bot's `random.seed` cannot sway another."""
    module, generator = ModuleType("random"), random.Random(seed)
    vars(module).update(vars(random))
    vars(module).update({name: getattr(generator, name) for name in _RANDOM_FUNCTIONS})
    # With no argument, it would take a seed from the system.
    vars(module)["seed"] = lambda a=None, version=2: generator.seed(
        generator.random() if a is None else a, version
    )
    return module


def _no_input(prompt: object = "") -> NoReturn:
    raise EOFError("a bot cannot use input(), since nobody is there to type")
