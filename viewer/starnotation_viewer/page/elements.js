// The data that web_page.py computed, and a way to build elements. A record's text is only ever
// put in text nodes.

const byId = (id) => document.getElementById(id);
const board = JSON.parse(byId("board-data").textContent);
// A notebook's page has one game, with no number.
const games = JSON.parse(byId("game-data").textContent).map((game) => ({ number: 1, ...game }));

function add(parent, name, attributes = {}, text = "") {
  const isSvg = name === "svg" || parent instanceof SVGElement;
  const node = isSvg ? document.createElementNS(byId("board").namespaceURI, name) : document.createElement(name);
  for (const [key, value] of Object.entries(attributes)) node.setAttribute(key, value);
  node.textContent = text;
  return parent.appendChild(node);
}

function emptied(id) {
  byId(id).replaceChildren();
  return byId(id);
}

function onEnter(id, action) {
  byId(id).addEventListener("keydown", (event) => event.key === "Enter" && action());
}
