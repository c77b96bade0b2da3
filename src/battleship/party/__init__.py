"""A party: the organiser who pairs the players and rules on their games, and each player's side."""
