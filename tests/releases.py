"""Earlier releases, installed from this repository's own history."""

import io
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

RELEASES = ["d79b988", "84c2c17"]
_ROOT = Path(__file__).parents[1]
_START = "import sys; sys.path.insert(0, sys.argv.pop(1)); import battleship.__main__"


def export(commit, folder, *paths):
    """That release's source, or some of it."""
    if not shutil.which("git"):
        pytest.skip(f"release {commit} is installed with git, which is not here")
    archive = ["git", "-C", _ROOT, "archive", "--format=zip", commit, *paths]
    exported = subprocess.run(archive, capture_output=True)
    if exported.returncode:
        pytest.skip(f"release {commit} is not in this copy's history")
    zipfile.ZipFile(io.BytesIO(exported.stdout)).extractall(folder)


def install(commit, folder):
    """The command that runs that release. It shares this one's libraries."""
    export(commit, folder / "source")
    build = [sys.executable, "-m", "hatchling", "build", "--target", "wheel"]
    subprocess.run(build, cwd=folder / "source", check=True, capture_output=True)
    [wheel] = (folder / "source" / "dist").glob("*.whl")
    zipfile.ZipFile(wheel).extractall(folder / "installed")
    return sys.executable, "-c", _START, str(folder / "installed")


def as_far_as(then, now):
    """`now`, cut down to the fields that a release printed as `then`, since fields may be added.

    Where `then` has "*", any text or number will do: a path, a port, a key or a sentence.
    """
    if isinstance(then, dict) and isinstance(now, dict):
        return {key: as_far_as(then[key], now[key]) for key in then if key in now}
    if isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        return [as_far_as(*pair) for pair in zip(then, now, strict=True)]
    return "*" if then == "*" and isinstance(now, str | int) else now
