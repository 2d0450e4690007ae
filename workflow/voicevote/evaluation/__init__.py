"""From each voice's probabilities to votes, scores and intervals."""
