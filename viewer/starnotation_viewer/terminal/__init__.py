"""The viewer and the editor in a terminal."""
