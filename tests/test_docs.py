"""The manual's commands are run as printed, and its tables agree with the program."""

import argparse
import os
import re
import shlex
import subprocess
from pathlib import Path

import pytest

from battleship.cli.arguments import build_parser, parse
from battleship.notation.fleetfile import FleetFile
from battleship.rules.ruleset import CLASSIC
from battleship.ui.grammar import HELP
from tests.platforms import needs_unix
from tests.program import COMMAND, environment
from tests.table import CLASSIC_FLEET

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), *sorted(ROOT.glob("protocol/*.md"))]
SOURCE = "\n".join(path.read_text(encoding="utf-8") for path in ROOT.glob("src/**/*.py"))


def page(name):
    return (ROOT / "docs" / f"{name}.md").read_text(encoding="utf-8")


def blocks(text, language):
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


def rows(text, heading):
    [table] = re.findall(rf"^\| {heading} \|.*\n\|[-|]+\n((?:\|.*\n)+)", text, re.MULTILINE)
    return [[cell.strip() for cell in row.split("|")[1:-1]] for row in table.splitlines()]


def options_by_command():
    [commands] = [a for a in build_parser()._actions if isinstance(a, argparse._SubParsersAction)]
    return {
        name: set(re.findall(r"--[a-z-]+", parser.format_usage())) - {"--help"}
        for name, parser in commands.choices.items()
    }


@needs_unix("the shell that the manual is written for")
@pytest.mark.parametrize("name", ["playing", "house-rules", "commands"])
def test_the_commands_run_as_printed(tmp_path, name):
    path = os.pathsep.join([str(Path(COMMAND).parent), os.environ["PATH"]])
    done = subprocess.run(
        ["sh", "-e", "-c", "".join(blocks(page(name), "sh"))],
        cwd=tmp_path,
        env=environment(tmp_path, PATH=path),
        input="",
        capture_output=True,
        encoding="utf-8",
        timeout=900,
    )
    assert (done.returncode, done.stderr) == (0, "")
    assert "verified" in done.stdout


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_what_a_page_names_exists(path):
    text = path.read_text(encoding="utf-8")
    for line in re.findall(r"`battleship ([a-z][^`\[]*)`", text):
        if line not in ("journal", "record"):
            assert parse(shlex.split(line)).command
    for link in re.findall(r"\]\((?!http)([^)#]+)", text):
        assert (path.parent / link).exists()
    for file in re.findall(r"`([a-z/]+/[a-z]+\.py)`", text):
        assert (ROOT / file).exists() or (ROOT / "src" / "battleship" / file).exists()
    for module in re.findall(r"python -m (tests[\w.]+)", text):
        assert (ROOT / f"{module.replace('.', '/')}.py").exists()


def test_the_options_are_those_in_help():
    actual = options_by_command()
    house_rules = set(re.findall(r"--[a-z-]+", str(rows(page("house-rules"), "Option"))))
    written = {name: set(house_rules) if name in ("host", "solo") else set() for name in actual}
    written |= {name: house_rules - {"--first", "--best-of"} for name in ("party", "contest")}
    for option, commands, _ in rows(page("commands"), "Option"):
        for name in actual if commands == "all" else commands.split(", "):
            written[name].add(option.strip("`").split()[0])
    assert written == actual


def test_the_typed_lines_are_those_in_help():
    written = [row[0].strip("`") for row in rows(page("playing"), "Line")]
    assert written == [line for line, _ in HELP]


def test_the_network_messages_are_those_in_the_code():
    assert [said for said, *_ in rows(page("network"), "Message") if said not in SOURCE] == []


def test_the_fleet_files_are_read():
    texts = blocks(page("house-rules"), "fleet")
    assert {FleetFile.parse("", text.encode()).under(CLASSIC) for text in texts} == {CLASSIC_FLEET}
