// The site's tabs, and the records that it keeps. The library in the worker decides everything else.
// `byId`, `add`, `setText`, `emptied`, `opposite` and `Board` are the replay page's.

import { linkTo, recordIn } from "./link.js";
import { call, check, convert, loading } from "./starnotation.js";

const KEY = "starnotation-record:";
const MAX_FILE_BYTES = 2_000_000;
const TYPING_PAUSE_MS = 400;

// Each record has a key of its own, so that nothing new ever takes the place of one.
const records = new Map();
let record, tab, typing, drawn;
let visits = 0; // How often a tab has been shown.
let edits = Promise.resolve();
let isFlipped = false;

function tell(text) {
  setText("message", text && text[0].toUpperCase() + text.slice(1) + ".");
  // The message must not cover the box or button that it is about.
  if (text) document.activeElement.scrollIntoView({ block: "nearest" });
}

// `current` rejects with no error.
function report(error) {
  if (error) tell(error.message);
}

function afterTyping(action) {
  clearTimeout(typing);
  typing = setTimeout(action, TYPING_PAUSE_MS);
}

function on(id, kind, action) {
  byId(id).addEventListener(kind, async (event) => {
    if (kind === "submit") event.preventDefault();
    tell("");
    try {
      await action(event);
    } catch (error) {
      report(error);
    }
  });
}

// Waits for an answer, and silently gives up if the visitor has moved on in the meantime.
function current(promise) {
  const visit = visits;
  return promise.finally(() => visit === visits || Promise.reject());
}

// Records

function load(key, stored) {
  if (stored && key.startsWith(KEY)) records.set(key, Object.assign(records.get(key) ?? {}, JSON.parse(stored)));
}

function save(changed, fields) {
  Object.assign(changed, fields);
  records.set(changed.key, changed);
  try {
    localStorage.setItem(changed.key, JSON.stringify(changed));
  } catch {
    tell("This browser cannot keep the record. Download it under Share before you leave");
  }
}

function open(text, name) {
  record = [...records.values()].find((other) => other.text === text) ?? { key: KEY + Math.random(), time: Date.now() };
  save(record, { text });
  return show(name);
}

const newestFirst = () => [...records.values()].sort((one, other) => other.time - one.time);

// Tabs

async function show(name) {
  tab = record ? name : "games";
  visits += 1;
  clearTimeout(typing);
  history.replaceState({ key: record?.key, tab }, "", location.pathname);
  for (const button of byId("tabs").children) {
    button.ariaPressed = button.value === tab;
    button.disabled = !record && button.value !== tab;
    byId(button.value + "-tab").hidden = button.value !== tab;
  }
  return tabs[tab]();
}

const tabs = {
  games() {
    const list = emptied("records");
    for (const kept of newestFirst()) {
      const row = add(list, "p", { class: "row" });
      const button = add(row, "button", {}, kept.title || kept.summary || "Untitled");
      add(button, "small", {}, new Date(kept.time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" }));
      button.onclick = () => open(kept.text, kept.isAtBoard ? "board" : "opening").catch(report);
      add(row, "button", {}, "Delete").onclick = () => {
        if (!confirm("Delete this record from this device?")) return;
        records.delete(kept.key);
        if (kept === record) [record] = newestFirst();
        show("games");
        localStorage.removeItem(kept.key);
      };
    }
  },

  // This is no tab of its own. It leads to the replay, or to the problems.
  async opening() {
    const { text } = record;
    emptied("replay-tab").hidden = false;
    save(record, await current(call("describe", text)));
    const games = await current(check(text));
    return show(games.every((game) => game.valid) ? "replay" : "check");
  },

  async check() {
    const { text } = record;
    if (byId("text").value !== text) byId("text").value = text;
    for (const id of ["changes", "problems"]) emptied(id);
    byId("repair").hidden = true;
    Object.assign(byId("verdict"), { className: "", textContent: text && "Checking…" });
    if (!text) return;
    const games = await current(check(text));
    save(record, await current(call("describe", text)));
    const isValid = games.every((game) => game.valid);
    Object.assign(byId("verdict"), { className: isValid ? "right" : "wrong", textContent: (isValid ? "✓ " : "✗ ") + record.summary });
    byId("repair").hidden = isValid;
    const lines = text.split("\n");
    games.forEach((game, number) => {
      game.problems.forEach((problem, index) => addProblem(problem, lines, () => call("problem_board", text, number, index)));
    });
    byId("problems").querySelector(".error")?.toggleAttribute("open");
  },

  async replay() {
    const holder = emptied("replay-tab");
    const games = await current(call("replay", record.text));
    const frame = Object.assign(document.createElement("iframe"), { games, title: "Replay", src: "replay.html" });
    frame.onload = () => frame.focus();
    holder.append(frame);
  },

  board() {
    byId("board-tab").hidden = true;
    return edit("step", 0);
  },

  async share() {
    byId("address").value = "";
    byId("copy").disabled = true;
    byId("address").value = await current(linkTo(record.text));
    byId("copy").disabled = false;
  },
};

function addProblem(problem, lines, boardOf) {
  const details = add(byId("problems"), "details", { class: problem.severity });
  const summary = add(details, "summary");
  add(summary, "b", {}, `Line ${problem.line}, ${problem.severity}: `);
  summary.append(problem.message);
  details.ontoggle = async () => {
    details.ontoggle = null;
    const line = [...(lines[problem.line - 1] ?? "")];
    const start = problem.column - 1;
    const end = problem.end_line > problem.line ? line.length : problem.end_column - 1;
    const excerpt = add(details, "pre", {}, line.slice(0, start).slice(-30).join(""));
    add(excerpt, "mark", {}, line.slice(start, end).slice(0, 80).join(""));
    excerpt.append(line.slice(end, end + 30).join(""));
    add(details, "p", {}, problem.suggestion && "Perhaps write " + problem.suggestion);
    add(details, "p", {}, problem.help);
    const position = await boardOf();
    if (position) new Board(add(details, "svg", { class: "board", role: "img" }), position.seating).draw(position.view);
  };
}

// The board

// Each edit starts from the text that the one before it left, so they wait their turn.
function edit(action, ...values) {
  const edited = record;
  const run = async () => {
    const { text } = edited;
    const state = await call("edit", text, action, ...values);
    if (edited.text !== text || !records.has(edited.key)) return;
    if (state.text !== text) save(edited, { text: state.text, title: state.title, summary: state.caption, isAtBoard: true });
    if (edited !== record) return;
    if (tab === "board") drawDesk(state, action === "reply");
    else if (state.text !== text) show(tab).catch(report);
  };
  edits = edits.then(run).catch(report);
}

// This is done once, so that no redrawing changes the winner that is chosen.
function enterDesk({ seats }) {
  Object.assign(byId("board-tab"), { hidden: false, scrollTop: 0 });
  byId("winner").replaceChildren(...seats.map(({ colour }) => new Option(colour + " wins", colour)), new Option("No winner", ""));
}

function drawDesk(state, isAnimated) {
  if (byId("board-tab").hidden) enterDesk(state.seating);
  drawn = new Board(byId("board"), state.seating, isFlipped ? opposite(state.bottom) : state.bottom);
  drawn.draw(state.view, isAnimated);
  setText("last-move", state.caption);
  setText("turn", state.isAwaited ? "The computer is thinking…" : state.notice);
  byId("pass").hidden = !state.canPass;
  byId("end").hidden = state.isOver;
  for (const field of byId("fields").querySelectorAll("input")) {
    field.parentNode.hidden = !(field.id in state.fields);
    if (field !== document.activeElement) field.value = state.fields[field.id];
  }
  if (state.isAwaited) edit("reply");
}

function saveField({ id, value }) {
  clearTimeout(typing);
  if (id === "comment") edit(id, value);
  else edit("tag", id, value);
}

// A comment belongs to the move that it was typed at, but on a phone a tap leaves the focus in its box.
const leaveField = ({ target }) => target.closest("#fields") || byId("fields").querySelector(":focus")?.blur();
addEventListener("click", leaveField, { capture: true });
on("fields", "change", ({ target }) => saveField(target));
on("fields", "input", ({ target }) => afterTyping(() => saveField(target)));
on("board", "click", (event) => {
  const hole = drawn.holeAt(event);
  if (hole !== undefined) edit("tap", hole);
});
on("earlier", "click", () => edit("step", -1));
on("later", "click", () => edit("step", 1));
on("undo", "click", () => edit("undo"));
on("hint", "click", () => edit("hint"));
on("pass", "click", () => edit("type", "pass"));
on("flip", "click", () => {
  isFlipped = !isFlipped;
  edit("step", 0);
});
on("finish", "click", () => edit("finish", byId("winner").value, byId("reason").value));
on("typed", "submit", ({ target }) => {
  edit("type", byId("line").value);
  target.reset();
});

// The other tabs

on("tabs", "click", ({ target }) => target.value && show(target.value));
on("paste", "click", () => {
  open("", "check");
  byId("text").focus();
});
on("choose", "click", () => byId("file").click());
on("file", "change", async ({ target }) => {
  const [file] = target.files;
  target.value = "";
  if (file.size > MAX_FILE_BYTES) throw new Error("This file is over 2 MB, which is work for the starnote command");
  await open(await call("decode", new Uint8Array(await file.arrayBuffer())), "opening");
});
on("new", "submit", async ({ target }) => {
  const tags = Object.fromEntries([...new FormData(target)].filter(([, value]) => value));
  await open(await call("start", tags, byId("computer").value, byId("seat").value), "board");
});
on("text", "input", ({ target }) => {
  save(record, { text: target.value });
  afterTyping(() => show("check").catch(report));
});
// The repaired text is a new record, so the one that was typed stays as it was.
on("repair", "click", async () => {
  const { text, games } = await current(call("repair", record.text));
  await open(text, "check");
  for (const { game, valid, changes, remark } of games) {
    for (const { line, change, slip, rivals } of changes) {
      add(byId("changes"), "p", {}, `Line ${line}: ${change}: ${slip}.`);
      if (rivals.length) add(byId("changes"), "p", { class: "wrong" }, "That is a guess. These fit as well: " + rivals.join(", "));
    }
    add(byId("changes"), "p", {}, `Game ${game ?? 1} is ${valid ? "repaired" : "not repaired"}: ${remark}.`);
  }
});
on("downloads", "click", async ({ target: { value: format, name: ending } }) => {
  if (!format) return;
  await edits;
  const { text, title } = record;
  // A record with errors can still be sent back as it is.
  const content = await convert(text, format).catch((error) => (format === "text" ? text : Promise.reject(error)));
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: (title || "game").slice(0, 60) + ending }).click();
});
// Unlike navigator.clipboard, this also works on a club's own network, without HTTPS.
on("copy", "click", () => {
  byId("address").select();
  if (document.execCommand("copy")) tell("The link is copied");
});
on("message", "click", () => {}); // As with any action, the message goes.

// Starting

async function followLink(fragment) {
  if (!fragment) return;
  history.replaceState(history.state, "", location.pathname);
  await open(await recordIn(fragment), "opening");
}

addEventListener("hashchange", () => followLink(location.hash).catch(report));
// Another tab of the browser has changed a record.
addEventListener("storage", ({ key, newValue }) => {
  const text = record?.text;
  load(key, newValue);
  if (record?.text !== text) show("games");
});
loading.addEventListener("progress", ({ loaded, total }) => (byId("progress").value = loaded / total));

try {
  for (const entry of Object.entries(localStorage)) load(...entry);
} catch {
  // Saving will fail too, and says so.
}
const { hash } = location;
record = records.get(history.state?.key) ?? newestFirst()[0];
show(history.state?.tab ?? "games").catch(report);
followLink(hash).catch(report);
await check("k3-m5").catch(report);
byId("loading").hidden = true;
await navigator.serviceWorker?.register("offline.js");
await navigator.serviceWorker?.ready.then(() => (byId("offline").hidden = false));
