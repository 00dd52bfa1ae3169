"""Games as a web page."""
