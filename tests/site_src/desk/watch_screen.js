// For the random test: reports what is entered and shown, reading only the page, and slows requests.

const text = (selector) => document.querySelector(selector)?.textContent.trim();
const subject = () => [text("#answer"), text("#reference .prose")];
const rows = () => [...document.querySelectorAll("[data-axis]")];
const takesInput = () => text("#answer") && document.querySelector("#problem").hidden;
const report = (...event) => console.log(JSON.stringify(event));

addEventListener("keydown", ({ key, target }) => {
  if (!takesInput() || target.id === "reason") return;
  const open = document.querySelector("[data-axis].open").dataset.axis;
  if (/^\d$/.test(key)) report("entered", ...subject(), open, Number(key));
  if (key === "x") for (const row of rows()) report("entered", ...subject(), row.dataset.axis, 1);
}, true);

addEventListener("click", ({ target }) => {
  if (!takesInput() || !target.dataset.level) return;
  report("entered", ...subject(), target.closest("[data-axis]").dataset.axis, Number(target.textContent));
}, true);

let last;
new MutationObserver(() => {
  const levels = rows().map((row) => Number(row.querySelector("[aria-pressed=true]")?.textContent ?? 0));
  const now = JSON.stringify([subject(), levels]);
  if (now !== last) report("shown", ...subject(), ...levels);
  last = now;
}).observe(document, { subtree: true, attributes: true });

const send = fetch;
let requests = 0;
const delay = () => new Promise((resolve) => setTimeout(resolve, [0, 25, 0, 5, 40][requests++ % 5]));
window.fetch = (...request) => delay().then(() => send(...request));
