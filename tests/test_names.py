"""What a reader of the source may count on."""

import ast
from collections import Counter
from pathlib import Path

SOURCE = Path(__file__).parents[1] / "src" / "battleship"
MODULES = {
    path.relative_to(SOURCE).as_posix(): ast.parse(path.read_text(encoding="utf-8"))
    for path in SOURCE.rglob("*.py")
}
CLASSES = [
    node
    for module in MODULES.values()
    for node in ast.walk(module)
    if isinstance(node, ast.ClassDef) and not node.name.startswith("_")
]
HEAVY = (
    *("battleship.web", "segno"),
    *("battleship.coach.", "battleship.inference."),
    *("battleship.protocol.code_exchange", "battleship.store.journal"),
    *("battleship.store.records", "platformdirs", "prompt_toolkit", "rich.", "trio", "zeroconf"),
    *(
        "battleship.ui.lines.readout",
        "battleship.ui.pages.",
        "battleship.ui.widgets.art.",
        "battleship.ui.widgets.marks",
        "battleship.ui.widgets.",
    ),
)
"""Slow to load, and not needed for the first screen, or by every run."""


def imported_in_functions(module):
    functions = (
        n for n in ast.walk(module) if isinstance(n, ast.FunctionDef | ast.AsyncFunctionDef)
    )
    for node in (node for function in functions for node in ast.walk(function)):
        if isinstance(node, ast.Import | ast.ImportFrom):
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            yield from (prefix + alias.name for alias in node.names)


def test_every_public_class_says_what_it_is():
    assert [node.name for node in CLASSES if not ast.get_docstring(node)] == []


def test_no_two_public_classes_have_one_name():
    assert [name for name, uses in Counter(n.name for n in CLASSES).items() if uses > 1] == []


def test_only_heavy_modules_are_imported_inside_functions():
    assert [
        (path, name)
        for path, module in MODULES.items()
        for name in imported_in_functions(module)
        if not (path.startswith("cli/") or name.startswith(HEAVY))
    ] == []
