"""Games as JSON, both ways."""
