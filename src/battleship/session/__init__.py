"""Getting a connection to the opponent, and keeping one match running across its losses."""
