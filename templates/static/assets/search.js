// Substring search over `searchIndex`. Every word of the query has to occur, spaces and
// punctuation aside, so that "gpt4o" finds GPT-4o and "Claude 3.5" finds claude-3-5.
const box = document.querySelector("#search");
const [input, report, list] = box.querySelectorAll("input, p, ol");
const fold = (text) => text.normalize("NFKC").toLowerCase();
// Between digits a dot and a dash are alike but do count, or 3.3 would find 33.
const squeeze = (text) =>
  fold(text).replace(/(?<=\d)[-._](?=\d)/g, "\x01").replace(/[\s\p{P}]/gu, "");
const entries = searchIndex.map((entry) => ({
  ...entry,
  titleKey: squeeze(entry.title),
  key: squeeze(`${entry.title}\0${entry.kind}\0${entry.text}`),
}));

function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

function snippet(text, words) {
  const lower = text.toLowerCase();
  const word = words.find((candidate) => lower.includes(candidate));
  if (!word) return element("p", text.slice(0, 90));
  const start = lower.indexOf(word);
  const end = start + word.length;
  const before = (start > 30 ? "…" : "") + text.slice(Math.max(start - 30, 0), start);
  const after = text.slice(end, end + 60) + (end + 60 < text.length ? "…" : "");
  return element("p", before, element("mark", text.slice(start, end)), after);
}

function result(entry, words) {
  const link = Object.assign(element("a", entry.title), { href: entry.url });
  const kind = Object.assign(element("span", entry.kind), { className: "absent" });
  return element("li", link, kind, snippet(entry.text, words));
}

function search() {
  const words = fold(input.value).split(/\s+/).filter(Boolean);
  const keys = words.map(squeeze).filter(Boolean);
  const inTitle = (entry) => keys.filter((word) => entry.titleKey.includes(word)).length;
  const found = entries
    .filter((entry) => keys.length && keys.every((word) => entry.key.includes(word)))
    .sort((a, b) => inTitle(b) - inTitle(a));
  list.replaceChildren(...found.map((entry) => result(entry, words)));
  const summary = found.length ? box.dataset.found.replace("{}", found.length) : box.dataset.nothing;
  report.textContent = words.length ? summary : "";
}

input.addEventListener("input", () => {
  search();
  // The address keeps the query for the Back button.
  history.replaceState(null, "", `?${new URLSearchParams({ q: input.value })}`);
});
input.value ||= new URLSearchParams(location.search).get("q") ?? "";
box.hidden = false;
search();
