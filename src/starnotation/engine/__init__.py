"""The engine: its evaluation, its searches, and the hints and opponents that are built on them."""
