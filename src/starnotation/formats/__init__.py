"""Import and export: the registry of formats, format detection, and each format's code."""
