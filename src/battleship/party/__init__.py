"""A party: everyone plays everyone, through an organiser who pairs, relays and referees."""
