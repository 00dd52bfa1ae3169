"""The language server. It needs the `editor` extra, and works only on text that an editor sends."""
