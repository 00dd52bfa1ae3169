// The graph of who is ahead, with its title and key. It has a bar for the start and each move.

const DOT_REACH_PIXELS = 9;
const MAX_LETTERS = 25;
// A worse mistake has a larger dot, and a good move a hollow one, so they differ without colour.
// The small dots come last, where no large one can hide them.
const DOT_RADII = { "??": 6.5, "?": 5, "!!": 5, "!": 4, "?!": 3.5, "!?": 3 };

const graphX = (game, number) => `${(100 * (number + 0.5)) / game.graph.values.length}%`;
const graphY = (value) => `${50 - 0.4 * value}%`;

function drawGraph(game) {
  const [svg, key] = [emptied("graph"), emptied("graph-key")];
  const { title, values, leaders } = game.graph;
  const addKey = (sign, text) => {
    const entry = add(key, "span");
    const swatch = add(entry, "span", {}, sign);
    entry.append(text);
    return swatch;
  };
  svg.ariaLabel = add(key, "b", {}, title).textContent;
  game.seats.forEach(({ colour, fill }, place) => (addKey(place ? "▼" : "▲", colour).style.color = fill));
  // Moves that were not reviewed are covered, or they would look dead even.
  if (values.includes(null)) addKey("■", "not reviewed").className = "unknown";
  let lettered = { number: -Infinity };
  values.forEach((value, number) => {
    const { fill, colour } = game.seats[leaders[number]];
    const slot = { x: graphX(game, number - 0.5), width: graphX(game, 0.5), "data-number": number };
    add(svg, "rect", { ...slot, height: "100%", class: value === null ? "unknown" : "slot" });
    add(svg, "rect", { ...slot, height: `${0.4 * Math.abs(value)}%`, y: graphY(Math.max(value, 0)), fill });
    // Several seats share the lower half, so a letter across the axis says who takes the lead.
    const hasRoom = number - lettered.number >= values.length / MAX_LETTERS;
    if (game.seats.length < 3 || !value || colour === lettered.colour || !hasRoom) return;
    add(svg, "text", { ...slot, y: "50%", dy: value > 0 ? 12 : -4 }, colour[0]);
    lettered = { colour, number };
  });
  add(svg, "line", { y1: "50%", y2: "50%", x2: "100%" });
  add(svg, "line", { id: "here", y2: "100%" });
  const addDot = ({ number }, look) => add(svg, "circle", { ...look, cx: graphX(game, number), cy: graphY(values[number]), "data-number": number });
  // A finger is wider than a dot, so each has an unseen rim that leads to its move too.
  for (const move of game.moves) if (move.mark) addDot(move, { class: "slot", r: DOT_REACH_PIXELS });
  for (const [mark, r] of Object.entries(DOT_RADII)) {
    const marked = game.moves.filter((move) => move.mark === mark);
    const dot = { class: "dot", "data-mark": mark, r };
    if (marked.length) add(add(addKey("", mark), "svg", { viewBox: "-7 -7 14 14" }), "circle", dot);
    for (const move of marked) addDot(move, dot);
  }
}

function markOnGraph(game, number) {
  for (const end of ["x1", "x2"]) byId("here").setAttribute(end, graphX(game, number));
}
