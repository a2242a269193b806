"""Questions about whole fights: who wins, how fast, and what a change does."""
