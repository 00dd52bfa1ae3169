// The list of games, which the search box filters by player or by any other tag.

const games = JSON.parse(byId("game-data").textContent);
const RESULT_SIGNS = { first: "✓", retried: "✓", shown: "✗" };

async function unpack(game) {
  game.number ??= 1; // A notebook's page has one game, with no number.
  if (game.packed) Object.assign(game, await new Response(inflated(game.packed)).json());
}

// Case, accents and punctuation are ignored. Each word has a space on both sides.
const searchable = (text) => ` ${text} `.normalize("NFKD").toLowerCase().replace(/\p{M}/gu, "").replace(/[^\p{L}\p{N}]+/gu, " ");

// The whole words of one tag, such as a name, come first. Failing that, each word may be a part of
// any tag, except that a short one, like the 2 of "level 2", stays with the word before it.
function matchingGames() {
  const wanted = searchable(byId("search").value);
  const having = (parts) =>
    games.filter((game) => {
      game.searchText ??= game.tags.map(([name, value]) => searchable(name === "Setup" ? "" : value)).join();
      return parts.every((part) => game.searchText.includes(part));
    });
  const whole = having([wanted]);
  return whole.length && wanted.trim() ? whole : having(wanted.match(/\S+( \S\S?(?= ))*/g) ?? []);
}

function gameLabel(game) {
  const { number, names, result, puzzle } = game;
  return `${number}. ${puzzle ? `${RESULT_SIGNS[resultOf(game)] ?? ""} ${puzzle.question}` : `${names} ${result}`}`;
}

function drawPicker(current) {
  const select = emptied("games");
  const found = matchingGames();
  byId("picker").hidden = games.length < 2;
  if (!found.includes(current)) {
    const count = found.length ? `${found.length} of ${games.length} games` : "No game matches";
    add(select, "option", { selected: "", disabled: "" }, count);
  }
  for (const game of found) add(select, "option", { value: game.number }, gameLabel(game)).selected = game === current;
}

// The next or previous game among those that match the search.
function neighbouringGame(current, step) {
  const found = matchingGames().filter((game) => (game.number - current.number) * step > 0);
  return found.at(step > 0 ? 0 : -1);
}
