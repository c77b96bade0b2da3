"""Following matches with no fleet: the server that lets watchers in, and their client."""
