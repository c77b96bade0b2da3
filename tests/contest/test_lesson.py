"""docs/bot.md is followed as printed, and its figures are the program's."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

from battleship import easy, play_game
from tests.bot_files import save
from tests.program import COMMAND, PATIENCE, environment, run
from tests.test_docs import blocks, page

*STEPS, PLACE, JSON_BOT = blocks(page("bot"), "python")
*CONTESTS, ONE_GAME, JSON_GAME = (shlex.split(line) for line in blocks(page("bot"), "sh"))


def test_each_step_scores_what_the_page_says(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    figures = re.findall(r"wins (\d+) games?, and needs ([\d.]+) shots", page("bot"))
    for step, command, (won, shots) in zip(STEPS, CONTESTS, figures, strict=True):
        save(tmp_path, "mybot.py", step)
        said = run(tmp_path / "home", *command[1:]).stdout
        assert f"mybot: {won} won" in said and f"mybot sinks a fleet in {shots} shots" in said
    assert shlex.split(said.splitlines()[-1]) == ONE_GAME
    said = run(tmp_path / "home", *ONE_GAME[1:]).stdout
    assert "Computer (easy) wins." in said and "You called beside a line of hits" in said


def test_the_fleet_is_placed_as_printed(tmp_path):
    fleet = play_game(save(tmp_path, "mybot.py", STEPS[0] + PLACE), easy).fleets[0]
    assert list(map(str, fleet)) == re.findall(r'"(.*?)"', PLACE)


def test_the_json_bot_plays_and_stops_when_it_is_rejected(tmp_path):
    def play(text):
        save(tmp_path, JSON_GAME[1], text)
        path = os.pathsep.join([str(Path(COMMAND).parent), os.environ["PATH"]])
        command = [sys.executable, *JSON_GAME[1:], "--rules", "quick"]
        how = {"capture_output": True, "text": True, "timeout": PATIENCE}
        return subprocess.run(command, cwd=tmp_path, env=environment(tmp_path, PATH=path), **how)

    done = play(JSON_BOT)
    assert done.returncode == 0 and "verified" in done.stdout
    done = play(JSON_BOT.replace("untried.pop()", "untried[0]"))
    assert done.returncode == 1 and done.stderr.startswith("A1 was rejected: ")
