"""Serving the page that a guest plays in, and carrying its frames. SPEC.md has the requests."""
