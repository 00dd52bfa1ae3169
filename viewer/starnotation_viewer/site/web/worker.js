// Runs calls.py in Pyodide. If that cannot start, the worker's error event says so.

import { loadPyodide } from "./pyodide.js";
import createPyodideModule from "./pyodide.asm.js";

const WASM = "application/wasm";

// Pyodide reports no progress, so its downloads are counted on their way in.
const download = fetch;
let loaded = 0;

function count(chunk) {
  loaded += chunk.length;
  postMessage({ loaded, total: /*bytes*/ });
}

self.fetch = async (url) => {
  const response = await download(url);
  response.clone().body.pipeTo(new WritableStream({ write: count }));
  // A browser keeps compiled code only for a response as it came, but not every server knows this type.
  if (response.headers.get("Content-Type") === WASM) return response;
  return new Response(response.body, { headers: { "Content-Type": WASM } });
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
