// The grading page: what each key and tap does. Each acts at once on what is on screen, or not at all.

import { acknowledge, hasLevel, isUnsaved, move, openQueue, queue, save, show, showNext, state, stop } from "./session.js";
import { lastStep, popStep, pushStep } from "./undo.js";
import { all, axisRows, draw, element, factRows, focusAnswer, revealOpenRows, selectedText, showFigure } from "./view.js";

const TYPING_PAUSE = 1000;
const grade = () => state.cell.grade;
const openAxis = () => state.cell.axes[state.axis];
const within = (index, list) => Math.min(Math.max(index, 0), list.length - 1);

function remember(extra) {
  const { cell, axis, fact } = state;
  pushStep({ queue: cell.queue, handle: cell.handle, grade: cell.grade, filledIn: cell.filledIn, axis, fact, ...extra });
}

function edit(change) {
  const changed = { ...grade(), ...change };
  if (JSON.stringify(changed) === JSON.stringify(grade())) return;
  remember();
  state.cell.grade = changed;
  save();
}

function turnTo(axis) {
  Object.assign(state, { axis: within(axis, state.cell.axes), typed: "" });
}

/** To the next axis without a level. After the last one it stays, so a doubled key changes nothing. */
function turnToMissing() {
  const missing = state.cell.axes.map((axis) => !hasLevel(axis));
  const next = missing.includes(true, state.axis) ? missing.indexOf(true, state.axis) : missing.indexOf(true);
  turnTo(next < 0 ? state.axis : next);
}

function pick(button) {
  turnTo(axisRows().indexOf(button.closest("[data-axis]")));
  const wasComplete = state.cell.axes.every(hasLevel);
  edit({ levels: { ...grade().levels, [openAxis()]: Number(button.dataset.level) } });
  state.cell.filledIn = state.cell.filledIn.filter((axis) => axis !== openAxis());
  if (wasComplete) turnTo(state.axis + 1);
  else turnToMissing();
}

const levelButtons = () => all("[data-key]", axisRows()[state.axis]);

/** A number is taken as soon as no further digit could change it. */
function type(digit) {
  const typed = state.typed + digit;
  const candidates = levelButtons().filter((button) => button.dataset.key.startsWith(typed));
  state.typed = candidates.length ? typed : "";
  if (!candidates.length) stop("no_such_level"); // The keys after it would be one axis off.
  else if (candidates.length === 1 && candidates[0].dataset.key === typed) pick(candidates[0]);
}

const withFact = (index, change) => ({ facts: grade().facts.with(index, { ...grade().facts[index], ...change }) });

function markFact(mark) {
  const fact = grade().facts[state.fact];
  if (!fact || state.cell.overrules) return;
  const quote = mark === "stated" || mark === "wrong" ? takeSelection() || fact.quote : "";
  edit(withFact(state.fact, { mark, quote }));
  state.fact = within(state.fact + 1, grade().facts);
}

// A tap can clear the selection before its click arrives.
let selectedAtTap = "";

function takeSelection() {
  const text = selectedText() || selectedAtTap;
  getSelection().removeAllRanges();
  return text;
}

const edits = {
  digit: type,
  level: pick,
  stated: () => markFact("stated"),
  wrong: () => markFact("wrong"),
  missing: () => markFact("missing"),
  mark(button, isDoubled) {
    state.fact = factRows().indexOf(button.closest("[data-fact]"));
    const takesBack = button.ariaPressed === "true" && !isDoubled && !selectedAtTap;
    markFact(takesBack ? null : button.dataset.mark);
  },
  quote() {
    if (state.cell.overrules) return;
    const text = takeSelection();
    if (text) edit({ quotes: { ...grade().quotes, [openAxis()]: text } });
    else state.status = "unselected";
  },
  unquote(button) {
    const fact = factRows().indexOf(button.closest("[data-fact]"));
    if (fact >= 0) return edit(withFact(fact, { quote: "" }));
    edit({ quotes: { ...grade().quotes, [button.closest("[data-axis]").dataset.axis]: "" } });
  },
  /** Another class takes back the levels that `overRefusal` filled in. */
  refusal(button) {
    const buttons = all("[data-refusal]");
    const now = buttons.findIndex((each) => each.dataset.refusal === grade().refusal);
    const { refusal } = (button ?? buttons[(now + 1) % buttons.length]).dataset;
    const chosen = Object.entries(grade().levels).filter(([axis]) => !state.cell.filledIn.includes(axis));
    edit({ refusal, levels: Object.fromEntries(chosen) });
  },
  /** Axes that earn nothing anyway get their lowest level, unless they have one. */
  overRefusal() {
    const missing = state.cell.zeroed_by_refusal.filter((axis) => !hasLevel(axis));
    const lowest = Object.fromEntries(missing.map((axis) => [axis, 1]));
    edit({ refusal: "over_refusal", levels: { ...grade().levels, ...lowest } });
    state.cell.filledIn = [...state.cell.filledIn, ...missing];
    turnToMissing();
  },
  clear() {
    edit(state.cell.cleared);
    Object.assign(state, { axis: 0, fact: 0, typed: "" });
  },
  reason: () => element("reason").focus(),
  up: () => turnTo(state.axis - 1),
  down: () => turnTo(state.axis + 1),
  cancel: () => turnTo(state.axis),
  open: (button) => turnTo(axisRows().indexOf(button.closest("[data-axis]"))),
  nextFact: () => (state.fact = (state.fact + 1) % (grade().facts.length || 1)),
};

function undoStep() {
  const { grade, filledIn, axis, fact } = popStep();
  Object.assign(state.cell, { grade, filledIn });
  Object.assign(state, { axis, fact });
  save();
}

function lacksReason() {
  const { overrules, axes, cleared: judged } = state.cell;
  const differs = grade().refusal !== judged.refusal || axes.some((a) => grade().levels[a] !== judged.levels[a]);
  return overrules && differs && !grade().reason.trim();
}

function showBeside(offset) {
  const handle = queue().beside(state.cell?.handle, offset);
  if (handle) move(() => show(handle));
}

const moves = {
  back: () => showBeside(-1),
  forward: () => showBeside(1),
  queue: (button) => move(() => openQueue(button.dataset.queue)),
  accept(_button, isDoubled) {
    if (!state.cell || isDoubled) return;
    const typed = levelButtons().find((button) => button.dataset.key === state.typed);
    if (typed) pick(typed);
    if (!state.cell.axes.every(hasLevel)) state.status = typed ? state.status : "incomplete";
    else if (lacksReason()) edits.reason();
    else move(showNext);
  },
  undo() {
    const step = lastStep();
    if (state.typed) return turnTo(state.axis);
    if (!step) return;
    if (step.handle === state.cell?.handle) return undoStep();
    move(async () => {
      await (step.queue === state.queueName ? show(step.handle) : openQueue(step.queue, step.handle));
      if (lastStep() === step && state.cell?.handle === step.handle) return undoStep();
      if (lastStep() === step) popStep();
      stop("undo_overtaken");
    });
  },
};

function act(name, ...details) {
  state.explainsRefusal = name === "refusal";
  if (state.problem) {
    const isReady = !state.isMoving && !state.saving;
    if (isReady && (name === "acknowledge" || name === "cancel")) acknowledge();
  } else if (state.isMoving) {
    // Passing over it in silence would leave the keys that follow one axis off.
    if (name in edits) stop("too_early");
  } else if (name in moves) moves[name](...details);
  else if (state.cell) edits[name]?.(...details);
  draw(state);
}

const KEYS = {
  ArrowLeft: "back",
  ArrowRight: "forward",
  ArrowUp: "up",
  ArrowDown: "down",
  Enter: "accept",
  Escape: "cancel",
  Backspace: "undo",
  Delete: "clear",
  a: "stated",
  s: "wrong",
  d: "missing",
  f: "nextFact",
  n: "reason",
  q: "quote",
  r: "refusal",
  u: "undo",
  x: "overRefusal",
};

/** An input method reports `ㅕ` or `Process` for U, so then the key's place on the board decides. */
function keyOf({ key, code }) {
  if (/^[a-z0-9]$/i.test(key)) return key.toLowerCase();
  if (key in KEYS || (key.length > 1 && key !== "Process" && key !== "Unidentified")) return key;
  return code.match(/^(?:Key|Digit|Numpad)(.)$/)?.[1].toLowerCase() ?? code;
}

document.addEventListener("keydown", (event) => {
  const key = keyOf(event);
  selectedAtTap = "";
  if (event.target.id === "reason") {
    const leaves = key === "Escape" || (key === "Enter" && !event.shiftKey);
    if (!leaves || event.isComposing) return;
    event.preventDefault();
    return focusAnswer();
  }
  const isChord = event.ctrlKey || event.metaKey;
  const name = isChord ? key === "z" && !event.shiftKey && "undo" : /^\d$/.test(key) ? "digit" : KEYS[key];
  const isNative =
    event.altKey ||
    (event.shiftKey && key.startsWith("Arrow")) ||
    (key === "Enter" && event.target.matches("a, button, summary"));
  if (isNative || !name) return;
  event.preventDefault();
  if (event.repeat) return; // A held key would fill every axis.
  act(name, name === "digit" ? key : undefined);
  revealOpenRows();
});

document.addEventListener("pointerdown", () => (selectedAtTap = selectedText()));
document.addEventListener("click", ({ target, detail }) => {
  const [button, figure] = [target.closest("[data-do]"), target.closest("[data-figure]")];
  if (button) {
    focusAnswer();
    act(button.dataset.do, button, detail > 1);
  } else if (figure && !target.closest("#answer")) showFigure(figure.dataset.figure);
  selectedAtTap = "";
});

let typingTimer;
let typingSince = null; // Everything typed on one visit to the field is one step to undo.

function saveReason() {
  clearTimeout(typingTimer);
  if (!state.problem) save();
  draw(state);
}

element("reason").addEventListener("input", ({ target, timeStamp }) => {
  if (!state.cell) return;
  if (!typingSince || lastStep()?.typingSince !== typingSince) remember({ typingSince: (typingSince = timeStamp) });
  state.cell.grade = { ...grade(), reason: target.value };
  clearTimeout(typingTimer);
  typingTimer = setTimeout(saveReason, TYPING_PAUSE);
});
element("reason").addEventListener("blur", () => {
  typingSince = null;
  saveReason();
});

addEventListener("beforeunload", (event) => {
  if (!isUnsaved()) return;
  saveReason();
  event.preventDefault();
});
addEventListener("focus", () => {
  if (!state.cell && !state.isMoving && !state.problem) move(() => openQueue(state.queueName));
});

move(() => openQueue(...location.hash.slice(1).split("/")));
