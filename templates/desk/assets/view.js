// Draws the grading page from its state.

import { lastStep } from "./undo.js";

export const element = (id) => document.getElementById(id);
export const all = (selector, within = document) => [...within.querySelectorAll(selector)];
export const axisRows = () => all("[data-axis]");
export const factRows = () => all("[data-fact]");

const press = (button, isPressed) => button.setAttribute("aria-pressed", isPressed);
let drawnAnswer = null;

export function mount(cell) {
  const panes = () => ["question", "reference"].map(element);
  const before = panes().map((pane) => pane && { text: pane.textContent, top: pane.scrollTop });
  element("cell").innerHTML = cell.html;
  element("cell").hidden = false;
  drawnAnswer = null;
  if (document.querySelector(".desk-earlier")) element("prompt").scrollIntoView({ block: "nearest" });
  // The next answer is often to the same question, which then stays where it was being read.
  panes().forEach((pane, index) => {
    if (before[index]?.text === pane.textContent) pane.scrollTop = before[index].top;
  });
  scrollTo(0, 0);
  if (document.activeElement !== element("reason")) focusAnswer();
}

export function focusAnswer() {
  element("reading")?.focus({ preventScroll: true });
}

export function showFigure(index) {
  element("answer").querySelector(`[data-figure="${index}"]`)?.scrollIntoView({ block: "center" });
}

/** The part of the selection that lies in the answer, if it is long enough to quote. */
export function selectedText() {
  const [selection, answer] = [getSelection(), element("answer")];
  if (!answer || !selection.rangeCount || !selection.containsNode(answer, true)) return "";
  const range = selection.getRangeAt(0).cloneRange();
  if (!answer.contains(range.startContainer)) range.setStart(answer, 0);
  if (!answer.contains(range.endContainer)) range.setEnd(answer, answer.childNodes.length);
  const text = range.toString().trim();
  return text.length > 1 ? text : "";
}

export function draw(state) {
  const { cell, problem, status, isMoving, saving } = state;
  const banner = element("problem");
  banner.hidden = !problem;
  if (problem) banner.firstElementChild.textContent = problem.message || banner.dataset[problem.problem];
  element("work").ariaBusy = Boolean(isMoving || saving);
  element("saved").textContent = (!saving && element("saved").dataset[status]) || "";
  Object.assign(element("at-odds"), { hidden: !cell?.at_odds, href: cell?.at_odds ?? "" });
  element("undo").disabled = !lastStep();
  element("cell").hidden = !cell;
  const [field, reason] = [element("reason"), cell?.grade.reason ?? ""];
  field.disabled = !cell || isMoving;
  if (field.value !== reason) field.value = reason; // Setting it would end a syllable being composed.
  drawQueues(state);
  if (cell) drawCell(state);
}

function drawQueues({ queues, queueName, cell }) {
  const queue = queues[queueName];
  if (!queue) return;
  for (const button of all("[data-queue]")) {
    button.hidden = !(button.dataset.queue in queues);
    press(button, button.dataset.queue === queueName);
    button.querySelector("b").textContent = queues[button.dataset.queue]?.left ?? "";
  }
  Object.assign(element("progress"), { max: queue.cells.length || 1, value: queue.done.size });
  element("count").textContent = `${queue.done.size} / ${queue.cells.length}`;
  for (const rest of all("[data-rest]")) rest.hidden = Boolean(cell) || rest.dataset.rest !== queueName;
}

function drawCell({ cell, axis, fact, typed, explainsRefusal }) {
  const { grade } = cell;
  if (drawnAnswer !== cell.answer) {
    element("answer").innerHTML = drawnAnswer = cell.answer;
    for (const link of all("a", element("answer"))) link.target = "_blank";
  }
  axisRows().forEach((row, index) => drawAxis(row, grade, index === axis, typed));
  factRows().forEach((row, index) => drawFact(row, grade.facts[index], index === fact));
  const about = explainsRefusal && document.querySelector(`[data-about="${grade.refusal}"]`);
  const explained = about || all("[data-anchors]")[axis];
  for (const each of all(".desk-anchors > *")) each.classList.toggle("open", each === explained);
  for (const button of all("[data-refusal]")) press(button, button.dataset.refusal === grade.refusal);
  if (cell.overrules) for (const button of all("[data-mark], .desk-quote")) button.disabled = true;
  element("quote").disabled = cell.overrules;
  const wanted = all(".open [data-figure]", element("facts")).map((figure) => figure.dataset.figure);
  for (const figure of all("[data-figure]", element("answer"))) {
    figure.classList.toggle("wanted", wanted.includes(figure.dataset.figure));
  }
}

function drawAxis(row, grade, isOpen, typed) {
  const own = (byAxis) => new Map(Object.entries(byAxis)).get(row.dataset.axis);
  const levels = all("[data-level]", row);
  const chosen = levels[own(grade.levels) - 1];
  row.querySelector(".desk-chosen").textContent = isOpen && typed ? `${typed}…` : (chosen?.dataset.label ?? "");
  for (const button of levels) press(button, button === chosen);
  drawRow(row, isOpen, own(grade.quotes));
}

function drawFact(row, { mark, quote }, isOpen) {
  for (const button of all("[data-mark]", row)) press(button, button.dataset.mark === mark);
  drawRow(row, isOpen, quote);
}

function drawRow(row, isOpen, quote) {
  row.classList.toggle("open", isOpen);
  row.ariaCurrent = isOpen;
  Object.assign(row.querySelector(".desk-quote"), { disabled: !quote, title: quote ?? "" });
}

/** Only after a key: after a tap it would move the buttons from under the finger. */
export function revealOpenRows() {
  for (const row of all(".desk-axis.open, .desk-fact.open")) {
    const pane = row.parentElement;
    if (pane.scrollHeight > pane.clientHeight) row.scrollIntoView({ block: "nearest" });
  }
}
