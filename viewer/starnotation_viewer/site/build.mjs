// Usage, from the checkout's root: node build.mjs FOLDER. It writes the site to that empty folder.

import { loadPyodide } from "pyodide";

// Node would print the failing line, which is the whole of Pyodide's script.
process.on("uncaughtException", (error) => {
  console.error(error.message);
  process.exit(1);
});

const pyodide = await loadPyodide();
pyodide.mountNodeFS("/checkout", ".");
pyodide.mountNodeFS("/site", process.argv[2]);
pyodide.runPython("import sys; sys.dont_write_bytecode = True; sys.path += ['/checkout/src', '/checkout/viewer']");
pyodide.pyimport("starnotation_viewer.site.build").build("/checkout", "/site");
