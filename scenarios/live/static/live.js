// The server draws the panels and reads the line. This only sends keys, and fetches what has changed.
const [line, list, said, lost, help] = ["line", "choices", "said", "lost", "help"].map((id) => document.getElementById(id));
const shown = () => document.querySelector("main").dataset;
const DOUBLE_PRESS_MS = 600;
let revision = Number(shown().revision), pick = 0, waiting = 0, lastEnter = 0, overtaken = false, turn = Promise.resolve();

// One request at a time, so that typing ahead is safe and an old answer never replaces a newer one.
function inTurn(job) {
  return (turn = turn.then(job).then(() => (lost.hidden = true), () => (lost.hidden = false)));
}

async function refresh() {
  const answer = await fetch(`/panels?seen=${shown().version}`, { signal: AbortSignal.timeout(10000) });
  if (!answer.ok) throw new Error(answer.statusText);
  if (answer.status === 204) return;
  document.querySelector("main").outerHTML = await answer.text();
  overtaken ||= !waiting && line.value !== "" && revision !== Number(shown().revision);
  revision = Number(shown().revision);
  takeUnderbidder();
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
      reply = await (await fetch("/api/line", { method: "POST", headers: { "Content-Type": "application/json" }, body })).json();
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

function takeUnderbidder() {
  if ("underbid" in shown() && /^\d$/.test(line.value)) submit(0, false);
}

function submit(choice, typed = true) {
  const text = line.value;
  line.value = "";
  list.replaceChildren();
  pick = 0;
  if (text.trim().toLowerCase() === "plan") window.open("/plan");
  else send(text, { choice, typed });
}

function highlight(to) {
  const items = list.querySelectorAll("[role=option]");
  pick = items.length ? (to + items.length) % items.length : 0;
  items.forEach((item, place) => item.setAttribute("aria-selected", place === pick));
}

function suggest() {
  const text = line.value;
  pick = 0;
  overtaken &&= text !== "";
  if (!text.trim() || text.trim().toLowerCase() === "plan") return list.replaceChildren();
  inTurn(async () => {
    if (text !== line.value) return;
    const reply = await (await fetch(`/api/choices?text=${encodeURIComponent(text)}`)).json();
    if (text !== line.value) return;
    list.replaceChildren(...(reply.choices || [{ label: reply.refused }]).map(({ label, note }, place) => {
      const item = Object.assign(document.createElement("li"), { textContent: label });
      if (reply.choices) Object.assign(item, { role: "option", onclick: () => submit(place) }).dataset.note = note;
      return item;
    }));
    highlight(0);
  });
}

line.addEventListener("input", () => {
  if (!waiting) takeUnderbidder();
  suggest();
});

document.addEventListener("keydown", (event) => {
  const key = (event.ctrlKey || event.metaKey ? "^" : "") + event.key, practice = "practice" in shown();
  const move = { ArrowUp: "+", ArrowDown: "-", ArrowRight: practice && "skip" }[key];
  if (key === "Enter" && event.target.tagName !== "A") {
    if (line.value || !(event.repeat || practice || event.timeStamp - lastEnter < DOUBLE_PRESS_MS)) submit(pick);
    lastEnter = event.timeStamp;
  } else if (move && !line.value) {
    if (!waiting || !(practice || event.repeat)) send(move);
  } else if (key === "ArrowUp" || key === "ArrowDown") highlight(pick + (key === "ArrowUp" ? -1 : 1));
  else if (key === "^z") event.repeat || send("undo");
  else if (key === "^p") window.open("/plan");
  else if (key === "?" && !line.value) help.togglePopover();
  else if (key === "Escape") (line.value = ""), suggest(), help.hidePopover();
  else return event.key.length === 1 && key === event.key && line.focus();
  event.preventDefault();
});

document.addEventListener("visibilitychange", () => inTurn(refresh));
keepCurrent();
