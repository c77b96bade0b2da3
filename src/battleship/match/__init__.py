"""One match, with no network: its turns, timers, offers and results, and how it is stored."""
