"""What passes between a match and whoever plays it: events one way, and commands the other."""
