"""Bots as pupils write them, good and bad. A bad one's fault is on the line marked `# here`."""

from textwrap import dedent

RANDOM = "def shoot(view):\n    return view.random.choice(view.untried)\n"
IN_ORDER = "def shoot(view):\n    return view.untried[0]\n"
RAISES = "def shoot(view):\n    return 1 / 0  # here\n"
REPEATS = 'def shoot(view):\n    if view.shots:\n        return "A1"  # here\n    return "A1"\n'
SLEEPS = "import time\ndef shoot(view):\n    time.sleep(1000)  # here\n"
CRASHES = "import os\ndef shoot(view):\n    os._exit(7)  # here\n"


def save(folder, name, text=RANDOM):
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text if isinstance(text, bytes) else dedent(text).encode())
    return path


def marked_line(text):
    lines = enumerate(dedent(text).splitlines(), 1)
    return next((number for number, line in lines if line.endswith("# here")), None)
