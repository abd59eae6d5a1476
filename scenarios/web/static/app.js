// The server draws every page, and htmx fetches the parts that change. This adds the little that htmx does not do.
const drawer = document.getElementById("drawer"), trouble = document.getElementById("trouble");
const NO_ANSWER = "No answer from Warroom. Every saved edit is safe: start it again, and this page will carry on.";

function tell(message) {
  trouble.textContent = message;
  trouble.hidden = !message;
}

document.addEventListener("click", async (event) => {
  const clicked = (selector) => event.target.closest(selector);
  if (event.target === drawer) drawer.close();
  if (event.target === trouble) tell("");
  if (clicked("[data-prints]")) print();
  if (clicked("[data-signals]")) htmx.trigger(event.target, event.target.dataset.signals);
  if (!clicked("[data-player]") || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  const query = new URLSearchParams({ player: clicked("[data-player]").dataset.player });
  await htmx.ajax("GET", `${document.body.dataset.address}/drawer?${query}`, drawer);
  if (!drawer.childElementCount) return;
  if (!drawer.open) drawer.showModal();
  drawer.append(trouble); // nothing outside an open dialog can be seen above it
  drawer.scrollTo(0, 0);
});

// A card is begun while the mouse rests on a name, so that it is often ready by the click.
const REST_MS = 120;
let resting;
document.addEventListener("pointerover", ({ target }) => {
  clearTimeout(resting);
  const link = target.closest("a[data-player]");
  if (link) resting = setTimeout(() => fetch(`${link.pathname}/result${link.search}`).catch(() => {}), REST_MS);
});

for (const choices of document.querySelectorAll("[data-folds-on-phone]")) choices.open = !phone.matches;
phone.addEventListener("change", () => document.querySelector(".folds")?.toggleAttribute("open", true));

drawer.addEventListener("close", () => {
  document.body.append(trouble);
  drawer.replaceChildren();
});

document.addEventListener("change", async ({ target }) => {
  target.closest("[data-submits-on-change]")?.requestSubmit();
  const file = target.dataset.uploadsTo && target.files[0];
  if (!file) return;
  try {
    const address = `${target.dataset.uploadsTo}?${new URLSearchParams({ name: file.name })}`;
    const answer = await fetch(address, { method: "PUT", body: file, headers: { "HX-Request": "true" } });
    if (answer.ok) location.assign(answer.headers.get("HX-Redirect"));
    else tell(answer.status === 413 ? `${file.name} is too large.` : await answer.text());
  } catch {
    tell(NO_ANSWER);
  }
  target.value = "";
});

// A table that is drawn again after an edit keeps what was typed in Find, its ticks and its order.
const titleOf = (box) => box.querySelector(".scroll").ariaLabel;
let before = new Map();

document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  before = new Map([...detail.target.querySelectorAll(".table")].map((box) => [titleOf(box), box]));
});

// A name in a chart or a team sheet opens the same player as that name does in a table.
function linkNames(result) {
  const keys = new Map([...result.querySelectorAll("a[data-player]")].map((link) => [link.textContent, link.dataset.player]));
  for (const label of result.querySelectorAll(".sheet b, .rows .label")) {
    if (keys.has(label.textContent)) label.dataset.player = keys.get(label.textContent);
  }
}
linkNames(document);

document.addEventListener("htmx:afterSwap", ({ detail }) => {
  if (!detail.target.matches(".result")) return;
  linkNames(detail.target);
  for (const box of detail.target.querySelectorAll(".table")) {
    activateTable(box);
    const old = before.get(titleOf(box));
    if (!old) continue;
    const sorted = old.querySelector("[aria-sort]");
    const head = sorted && box.querySelectorAll("th")[sorted.cellIndex];
    head?.click();
    if (head && head.ariaSort !== sorted.ariaSort) head.click();
    for (const kind of ["[type=search]", ".all-rows", ".all-columns"]) {
      const [was, now] = [old.querySelector(kind), box.querySelector(kind)];
      if (was && now) Object.assign(now, { value: was.value, checked: was.checked });
    }
    box.dispatchEvent(new Event("input"));
  }
});

document.addEventListener("htmx:afterRequest", ({ detail: { xhr } }) => {
  if (xhr.getResponseHeader("HX-Reswap") === "none") tell(xhr.responseText);
  else if (xhr.status >= 400 && xhr.status !== 409 && xhr.status !== 422) tell(`Warroom refused that: ${xhr.responseText}`);
  else if (xhr.status && trouble.textContent === NO_ANSWER) {
    tell("");
    for (const result of document.querySelectorAll(".result")) htmx.trigger(result, "answered");
  }
});
document.addEventListener("htmx:sendError", () => tell(NO_ANSWER));
