"""The screen of someone with no fleet: a party's organiser, or a watcher."""
