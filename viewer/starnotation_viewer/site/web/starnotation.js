// Star Notation for web pages. The library runs in a web worker, which starts at the first call.
// Serve this file with the rest of its folder, from the origin of the page that imports it.

const waiting = []; // The worker answers in order.
let worker, failure;

/** Sends `progress` events, with `loaded` and `total` in bytes, while Python is downloaded. */
export const loading = new EventTarget();

/**
 * Checks a record, as text or JSON, given as a string or as the Uint8Array of a file.
 * Resolves to an array with one object of `starnote validate --format json` for each game.
 */
export const check = async (text) => call("check", record(text));

/**
 * Resolves to the record as the text of a format, such as "text", "json" or "html".
 * Rejects with an Error that says why if a game is invalid, or the format cannot hold it.
 */
export const convert = async (text, format) => call("convert", record(text), format);

function record(text) {
  if (typeof text === "string" || ArrayBuffer.isView(text)) return text;
  throw new TypeError("a record is a string or a Uint8Array");
}

/** Calls a function of calls.py. This is for the site itself, and may change in any release. */
export function call(name, ...values) {
  return new Promise((resolve, reject) => {
    if (failure) throw failure;
    worker ??= start();
    worker.postMessage({ name, values });
    waiting.push({ resolve, reject });
  });
}

function start() {
  const started = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  started.onerror = () => {
    failure = new Error("Python could not start. Check the connection and reload; the browser must allow WebAssembly");
    for (const { reject } of waiting) reject(failure);
  };
  started.onmessage = ({ data }) => {
    if (data.total) loading.dispatchEvent(new ProgressEvent("progress", data));
    else if ("error" in data) waiting.shift().reject(new Error(data.error));
    else waiting.shift().resolve(data.value);
  };
  return started;
}
