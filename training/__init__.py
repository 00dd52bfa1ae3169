"""The programs that fit the engine's weights and its chances to win."""
