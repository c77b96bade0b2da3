"""One match over connections that come and go, and the ways in which a connection is made."""
