"""Dataclasses to maps and back. Each field's annotation carries its `Kind`, which checks it.

So a frame, a message or a stored structure is declared once, and that declaration is its parser.
Keys that no field names are ignored. A field with a default may be absent.
"""

from collections.abc import Callable
from dataclasses import MISSING, fields
from enum import StrEnum
from functools import cache
from typing import Annotated, Any, Generic, NamedTuple, TypeVar, get_args

from battleship.protocol import limits
from battleship.protocol.errors import Malformed, TooNew
from battleship.protocol.wire import Map

T = TypeVar("T")


class Kind(NamedTuple):
    """How one sort of field is checked on reading, and converted on writing."""

    read: Callable[[Any], Any]
    write: Callable[[Any], Any] = lambda value: value


def _checked(wanted: str, holds: Callable[[Any], bool]) -> Kind:
    def read(value: Any) -> Any:
        if not holds(value):
            raise Malformed(f"must be {wanted}")
        return value

    return Kind(read)


# Types are compared exactly, because True would pass for an integer.
def integer(least: int, most: int = 2**32 - 1) -> Kind:
    return _checked(
        f"an integer from {least} to {most}", lambda v: type(v) is int and least <= v <= most
    )


def binary(size: int) -> Kind:
    return _checked(f"{size} bytes", lambda v: type(v) is bytes and len(v) == size)


def blob(most: int) -> Kind:
    return _checked(f"at most {most:,} bytes", lambda v: type(v) is bytes and len(v) <= most)


def text(most: int) -> Kind:
    return _checked(
        f"text of at most {most:,} bytes", lambda v: type(v) is str and len(v.encode()) <= most
    )


def one_of(names: type[StrEnum]) -> Kind:
    members = {member.value: member for member in names}
    check = _checked(f"one of {', '.join(members)}", lambda v: type(v) is str and v in members)
    return Kind(lambda value: members[check.read(value)], str)


def array(item: Kind, most: int = limits.LIST_ITEMS) -> Kind:
    check = _checked(f"a list of at most {most}", lambda v: type(v) is list and len(v) <= most)
    return Kind(
        lambda value: tuple(map(item.read, check.read(value))),
        lambda values: list(map(item.write, values)),
    )


def nullable(kind: Kind) -> Kind:
    return Kind(
        lambda value: None if value is None else kind.read(value),
        lambda value: None if value is None else kind.write(value),
    )


def lenient(kind: Kind) -> Kind:
    """For a key that version 1 ignores, and under which any value is therefore allowed."""

    def read(value: Any) -> Any:
        try:
            return kind.read(value)
        except Malformed:
            return None

    return Kind(read, kind.write)


def struct(cls: type) -> Kind:
    return Kind(lambda value: read(cls, value), write)


BOOLEAN = _checked("true or false", lambda v: type(v) is bool)
MAP = _checked("a map", lambda v: type(v) is dict)

Flag = Annotated[bool, BOOLEAN]
Count = Annotated[int, integer(0)]
Number = Annotated[int, integer(1)]
Bytes32 = Annotated[bytes, binary(32)]
Name = Annotated[str, text(limits.NAME_BYTES)]
Explanation = Annotated[str, text(limits.REASON_BYTES)]


@cache
def _layout(cls: Any) -> list[tuple[str, Kind, bool]]:
    return [(f.name, get_args(f.type)[1], f.default is MISSING) for f in fields(cls)]


def read(cls: type[T], value: Any) -> T:
    MAP.read(value)
    found = {}
    for name, kind, required in _layout(cls):  # type: ignore[arg-type]
        if name in value:
            try:
                found[name] = kind.read(value[name])
            except Malformed as error:
                raise type(error)(f"{name}: {error}") from None
        elif required:
            raise Malformed(f"{name}: is missing")
    return cls(**found)


def write(instance: object) -> Map:
    written = {}
    for name, kind, required in _layout(type(instance)):  # type: ignore[arg-type]
        value = getattr(instance, name)
        if required or value is not None:
            written[name] = kind.write(value)
    return written


class UnknownType(Malformed, TooNew):
    """A map whose `type` is none that this release knows."""


class Tagged(Generic[T]):
    """A union of dataclasses, told apart by a `type` key."""

    def __init__(self, union: Any, **named: type[T]) -> None:
        """A class's type is its name in lower case, unless it is given another here."""
        self.types: dict[type, str] = {cls: cls.__name__.lower() for cls in get_args(union)}
        self.types |= {cls: name for name, cls in named.items()}
        self.classes: dict[str, type[T]] = {name: cls for cls, name in self.types.items()}

    def read(self, value: Any) -> T:
        tag = MAP.read(value).get("type")
        if type(tag) is not str:
            raise Malformed("type: must be text")
        if tag not in self.classes:
            raise UnknownType(f"unknown type {tag[:40]!r}")
        return read(self.classes[tag], value)

    def write(self, instance: T) -> Map:
        return {"type": self.types[type(instance)]} | write(instance)
