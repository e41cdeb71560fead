"""From commits to the state that they add up to."""
