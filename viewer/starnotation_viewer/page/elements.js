// Helpers that the page and the site share. A record's text is only ever put in text nodes.

const byId = (id) => document.getElementById(id);

function add(parent, name, attributes = {}, text = "") {
  const { namespaceURI } = name === "svg" ? document.querySelector("svg") : parent;
  const node = document.createElementNS(namespaceURI, name);
  for (const [key, value] of Object.entries(attributes)) node.setAttribute(key, value);
  node.textContent = text;
  return parent.appendChild(node);
}

function addTerm(list, term, description) {
  add(list, "dt", {}, term);
  add(list, "dd", {}, description);
}

function setText(id, text) {
  byId(id).textContent = text;
}

function emptied(id) {
  setText(id, "");
  return byId(id);
}

// A stream of the bytes that were deflated, and then written in base64.
function inflated(base64) {
  const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
  return new Response(bytes).body.pipeThrough(new DecompressionStream("deflate"));
}
