// The server draws the panels and reads the line. This only sends keys and clicks, and fetches what has changed.
const byId = (id) => document.getElementById(id);
const [line, list, said, lost, help, told, keypad, players] = ["line", "choices", "said", "lost", "help", "told", "keypad", "players"].map(byId);
const shown = () => document.querySelector("main").dataset;
const DOUBLE_PRESS_MS = 600, LONGEST_PRESS_MS = 1000;
// Lines that the page answers by itself.
const OWN_LINES = new Map([["plan", () => window.open("plan")], ["help", () => help.showPopover()], ["?", () => help.showPopover()]]);
const ownLine = () => OWN_LINES.get(line.value.trim().toLowerCase());
let revision = Number(shown().revision), pick = 0, waiting = 0, lastEnter = 0, overtaken = false, pressedAt = -Infinity, turn = Promise.resolve();

// One request at a time, so that typing ahead is safe and an old answer never replaces a newer one.
function inTurn(job) {
  return (turn = turn.then(job).then(() => (lost.hidden = true), () => (lost.hidden = false)));
}

async function refresh() {
  const answer = await fetch(`panels?seen=${shown().version}`, { signal: AbortSignal.timeout(10000) });
  if (!answer.ok) throw new Error(answer.statusText);
  if (answer.status === 204) return;
  const panels = await answer.text();
  // A button that is replaced while it is pressed loses its click. The next poll fetches these panels again.
  if (!waiting && performance.now() - pressedAt < LONGEST_PRESS_MS) return;
  const scrolled = [...document.querySelectorAll("[data-scrolls]")].map(({ id, scrollTop }) => [id, scrollTop]);
  document.querySelector("main").outerHTML = panels;
  for (const [id, top] of scrolled) if (top) byId(id)?.scrollTo(0, top);
  overtaken ||= !waiting && line.value !== "" && revision !== Number(shown().revision);
  revision = Number(shown().revision);
}

async function keepCurrent() {
  await inTurn(refresh);
  setTimeout(keepCurrent, "working" in shown() ? 80 : 250);
}

function say(text, refused) {
  said.textContent = text;
  said.className = refused ? "refused" : "";
}

// A line counts only against the day as it was when the typing began, or as this tab's earlier lines left it.
let basis;
function send(text, { choice = 0, typed = false } = {}) {
  if (!waiting++) basis = overtaken ? -1 : revision;
  overtaken = false;
  inTurn(async () => {
    let reply = { refused: "Not confirmed. Check the record when Warroom is back." };
    try {
      const body = JSON.stringify({ text, pick: choice, revision: basis });
      reply = await (await fetch("api/line", { method: "POST", headers: { "Content-Type": "application/json" }, body })).json();
    } finally {
      // What was typed ahead of a refusal was meant for a day that did not come about.
      basis = reply.refused ? -1 : reply.revision;
      if (!reply.refused || !said.dataset.held) say(reply.refused || reply.done, reply.refused);
      said.dataset.held = reply.refused && waiting > 1 ? "yes" : "";
      if (reply.refused && typed && !line.value) (line.value = text), line.select();
      try { await refresh(); } finally { waiting--; }
    }
  });
}

function submit(choice) {
  const text = line.value, own = ownLine();
  if (own) own();
  else send(text, { choice, typed: true });
  cancel();
}

function cancel() {
  keypad.hidden = true;
  write("");
}

function write(text) {
  line.value = text;
  suggest();
}

const addWord = (word) => write(`${line.value.trimEnd()} ${word} `.trimStart());

function highlight(to) {
  const items = list.querySelectorAll("[role=option]");
  pick = items.length ? (to + items.length) % items.length : 0;
  items.forEach((item, place) => item.setAttribute("aria-selected", place === pick));
}

function suggest() {
  const text = line.value;
  pick = 0;
  overtaken &&= text !== "";
  if (!text.trim() || ownLine()) return list.replaceChildren();
  inTurn(async () => {
    if (text !== line.value) return;
    const reply = await (await fetch(`api/choices?text=${encodeURIComponent(text)}`)).json();
    if (text !== line.value) return;
    list.replaceChildren(...(reply.choices || [{ label: reply.refused }]).map(({ label, note, remark }, place) => {
      const item = Object.assign(document.createElement("li"), { textContent: label });
      if (reply.choices) Object.assign(item, { role: "option", onclick: () => submit(place) }).dataset.note = [note, remark].filter(Boolean).join(" · ");
      return item;
    }));
    highlight(0);
  });
}

line.addEventListener("input", suggest);
players.addEventListener("change", () => (addWord(players.value), (players.value = ""), players.blur()));

document.addEventListener("pointerdown", () => (pressedAt = performance.now()));
for (const end of ["click", "pointercancel"]) document.addEventListener(end, () => (pressedAt = -Infinity));

document.addEventListener("click", (event) => {
  const target = event.target.closest("button, [data-tells]");
  if (!target) return;
  const { line: whole, begin, word, key, repeats, tells } = target.dataset;
  // After a click, Enter belongs to the line and not to that button.
  if (event.detail) target.blur();
  // The second half of a double click would land on the next lot.
  if (whole && (repeats !== undefined || !(waiting || event.detail > 1))) cancel(), send(whole);
  else if (begin) (keypad.hidden = false), write(""), write(`${begin} `);
  else if (word) addWord(word);
  else if (key === "Enter") line.value.trim() && submit(pick);
  else if (key === "Escape") cancel();
  else if (key) write(key === "Backspace" ? line.value.replace(/(\S+ |.)$/, "") : line.value + key);
  else if (tells !== undefined) (told.textContent = target.title), told.showPopover();
  else if (target.id === "open-keypad") keypad.hidden = !keypad.hidden;
});

document.addEventListener("keydown", (event) => {
  const key = (event.ctrlKey || event.metaKey ? "^" : "") + event.key, practice = "practice" in shown();
  const move = { ArrowUp: "+", ArrowDown: "-", ArrowRight: practice && "skip" }[key];
  if (event.target === players || (["Enter", " "].includes(key) && event.target.matches("a, button"))) return;
  if (key === "Enter") {
    if (line.value || !(event.repeat || practice || event.timeStamp - lastEnter < DOUBLE_PRESS_MS)) submit(pick);
    lastEnter = event.timeStamp;
  } else if (move && !line.value) {
    if (!waiting || !(practice || event.repeat)) send(move);
  } else if (key === "ArrowUp" || key === "ArrowDown") highlight(pick + (key === "ArrowUp" ? -1 : 1));
  else if (key === "^z") event.repeat || (line.value ? cancel() : send("undo"));
  else if (key === "^p") window.open("plan");
  else if (key === "?" && !line.value) help.togglePopover();
  else if (key === "Escape") cancel(), help.hidePopover(), told.hidePopover();
  else return event.key.length === 1 && key === event.key && line.focus();
  event.preventDefault();
});

document.addEventListener("visibilitychange", () => inTurn(refresh));
keepCurrent();
