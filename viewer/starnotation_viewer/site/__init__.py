"""The site: the library in a browser, through Pyodide."""
