// Runs calls.py in Pyodide. If that cannot start, the worker's error event says so.

import { loadPyodide } from "./pyodide.js";
import createPyodideModule from "./pyodide.asm.js";

// Pyodide reports no progress, so its downloads are counted on their way in. They also get the one
// type that matters, which not every server knows.
const download = fetch;
let loaded = 0;
self.fetch = async (url) => {
  const counter = new TransformStream({
    transform(chunk, stream) {
      loaded += chunk.length;
      postMessage({ loaded, total: /*bytes*/ });
      stream.enqueue(chunk);
    },
  });
  const { body } = await download(url);
  return new Response(body.pipeThrough(counter), { headers: { "Content-Type": "application/wasm" } });
};

// When WebAssembly fails, Pyodide only warns, and then waits for ever.
console.warn = (reason) => reportError(reason);

const started = loadPyodide({ createPyodideModule, indexURL: new URL(".", location).href, stderr: console.log }).then((pyodide) => {
  const { answer } = pyodide.pyimport("starnotation_viewer.site.calls");
  return ({ name, values }) => JSON.parse(answer(name, pyodide.toPy(values)));
});
started.catch(console.warn);

onmessage = async ({ data }) => {
  const answer = await started;
  try {
    postMessage(answer(data));
  } catch (error) {
    postMessage({ error: String(error) });
  }
};
