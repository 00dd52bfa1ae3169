"""What is read although the grammar does not allow it.

Prose, quoted spreadsheet cells, wide characters and loosely quoted tags are turned into strict text
of the same length, so that every position stays true. The parser then reads that text.
"""
