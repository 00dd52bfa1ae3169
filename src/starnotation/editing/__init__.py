"""Record to record: tidying, repair, and the editor's changes."""
