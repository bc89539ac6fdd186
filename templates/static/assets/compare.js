// Fills compare.html with the pair that the reader chooses. The numbers were worked out in the build.

const byId = (id) => document.getElementById(id);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const sides = ["a", "b"];
const chosen = () => sides.map((side) => byId(side).value);
const decimals = { minimumFractionDigits: 1, maximumFractionDigits: 1 };
const fixed = new Intl.NumberFormat("en", decimals).format;
const percent = new Intl.NumberFormat("en", { style: "percent" }).format;
const signed = (value) => (value <= -0.05 ? "−" : "+") + fixed(Math.min(Math.abs(value), 100));

const folds = all("#duel details");
const answers = new Map();
const outlines = all("#duel .outline path, #duel .second path");
// The radar arrives with every axis at its maximum.
const tips = outlines[0]?.getAttribute("d").match(/[\d.]+,[\d.]+/g).map((xy) => xy.split(",").map(Number));
let tables = [];

function loadTables(loaded) {
  tables = loaded;
  const wanted = new URLSearchParams(location.search);
  for (const side of sides) {
    if (tables.some((table) => table.models.includes(wanted.get(side)))) byId(side).value = wanted.get(side);
    byId(side).addEventListener("change", () => {
      history.replaceState(null, "", `?${new URLSearchParams({ a: chosen()[0], b: chosen()[1] })}`);
      show();
    });
  }
  for (const fold of folds) fold.addEventListener("toggle", () => showAnswers(fold));
  byId("choice").hidden = false;
  show();
}

function loadAnswers(texts) {
  const fold = document.currentScript.parentElement;
  answers.set(fold, texts);
  showAnswers(fold);
}

// The first board that has both, if possible one whose questions they can all take.
function sharedTable(models) {
  const shared = tables.filter((table) => models.every((model) => table.models.includes(model)));
  const isFair = (table) => models.every((model) => !table.not_applicable[table.models.indexOf(model)]);
  return shared.find(isFair) ?? shared[0];
}

function show() {
  const models = chosen();
  const isPair = models.every(Boolean) && models[0] !== models[1];
  const table = isPair && sharedTable(models);
  byId("no-board").hidden = !isPair || Boolean(table);
  byId("duel").classList.toggle("chosen", Boolean(table));
  if (!table) return;

  const [a, b] = models.map((model) => table.models.indexOf(model));
  const names = sides.map((side) => byId(side).selectedOptions[0].text);
  sides.forEach((side, at) => {
    const row = [a, b][at];
    for (const place of all(`.name-${side}`)) place.textContent = names[at];
    byId(`model-${side}`).href = `${byId("duel").dataset.base}/models/${models[at]}.html`;
    byId(`score-${side}`).textContent = fixed(table.scores[row]);
    showAxes(table.axes[row], at);
  });
  const [gap, margin, words] = [table.gaps[a][b], table.margins[a][b], byId("outcome").dataset];
  const isTied = !table.beats[a][b] && !table.beats[b][a];
  byId("outcome").textContent = isTied ? words.tied : `${names[gap > 0 ? 0 : 1]} ${words.ahead}`;
  byId("gap").textContent = signed(gap);
  byId("interval").textContent = `${signed(gap - margin)} ~ ${signed(gap + margin)}`;
  for (const note of all("[data-view]")) note.hidden = note.dataset.view !== table.view;
  showQuestions(table, a, b);
}

function showAxes(shares, at) {
  const rows = all("#axes tbody tr");
  const values = rows.map((row) => shares[row.dataset.axis] ?? 0);
  rows.forEach((row, axis) => (row.cells[at + 1].textContent = percent(values[axis])));
  if (!tips) return;
  const centre = outlines[at].ownerSVGElement.viewBox.baseVal.width / 2;
  const corners = tips.map((tip, axis) => tip.map((end) => centre + (end - centre) * values[axis]));
  outlines[at].setAttribute("d", `M${corners.join("L")}Z`);
}

function showQuestions(table, a, b) {
  const leads = new Map();
  for (const fold of folds) {
    const points = [a, b].map((row) => table.points[fold.dataset.question]?.[row] ?? null);
    fold.hidden = points.includes(null);
    if (fold.hidden) continue;
    leads.set(fold, points[0] - points[1]);
    all("summary b", fold).forEach((place, at) => {
      place.textContent = fixed(points[at]);
      place.classList.toggle("won", points[at] > points[1 - at]);
    });
  }
  const count = (sign) => [...leads.values()].filter((lead) => Math.sign(lead) === sign).length;
  [byId("wins").textContent, byId("even").textContent, byId("losses").textContent] = [1, 0, -1].map(count);
  const widestFirst = [...leads.keys()].sort((x, y) => Math.abs(leads.get(y)) - Math.abs(leads.get(x)));
  widestFirst.forEach((fold, position) => {
    fold.parentElement.append(fold);
    fold.open = position === 0;
    showAnswers(fold);
  });
}

function showAnswers(fold) {
  if (!fold.open) return;
  const { src, thread, question } = fold.dataset;
  if (!answers.has(fold)) {
    answers.set(fold, {});
    fold.append(Object.assign(document.createElement("script"), { src }));
  }
  chosen().forEach((model, at) => {
    const side = fold.querySelector(`.pair > .${sides[at]}`);
    side.querySelector("a").href = `${byId("duel").dataset.base}/answers/${model}/${thread}.html#q-${question}`;
    side.querySelector(".prose").innerHTML = answers.get(fold)[model] ?? "";
  });
}
