// The answer on screen and its grade: showing, saving and moving on.
//
// An edit changes the grade on screen at once, and the whole grade is then saved together with the
// version that it was made on. Nothing waits to be applied later, so nothing can land elsewhere.
// When something goes wrong, `problem` is set, and no edit is taken until it is acknowledged.

import { Refused, fetchCell, fetchQueues, saveGrade } from "./api.js";
import { Queue } from "./queue.js";
import { forgetSteps, noteSaved, noteShown } from "./undo.js";
import { draw, mount } from "./view.js";

export const state = {
  queues: {},
  queueName: "",
  cell: null, // Its `grade` is what the page shows, and `stored` is the last one saved.
  axis: 0,
  fact: 0,
  typed: "", // The digits so far of a level such as 10.
  explainsRefusal: false, // In place of the open axis.
  status: "",
  problem: null,
  isMoving: false,
  saving: null,
};

// Problems after which the same save can simply be sent again.
const TEMPORARY = ["offline", "forbidden", "unreadable", "not_saved"];

export const queue = () => state.queues[state.queueName];
export const isUnsaved = () => Boolean(state.cell) && state.cell.grade !== state.cell.stored;
export const hasLevel = (axis) => Object.hasOwn(state.cell.grade.levels, axis);

export function stop(problem) {
  state.problem ??= new Refused({ problem });
}

/** Resolves once the grade on screen is stored, or a problem is shown. */
export function save() {
  state.saving ??= sendGrade()
    .catch(recover)
    .finally(() => {
      state.saving = null;
      draw(state);
    });
  return state.saving;
}

async function sendGrade() {
  const { cell } = state;
  while (isUnsaved()) {
    const { grade } = cell;
    Object.assign(cell, await saveGrade(cell, grade), { stored: grade });
    noteSaved(cell);
    tally(cell);
    state.status = cell.complete ? "complete" : cell.overrules ? "unexplained" : "partial";
  }
}

/** Shows the problem, over the answer and the grade as they are now stored. */
async function recover(error) {
  if (!(error instanceof Refused)) throw error;
  Object.assign(state, { problem: error, status: "" });
  const { cell } = state;
  if (!cell || TEMPORARY.includes(error.problem)) return;
  forgetSteps(cell);
  draw(state);
  const fresh = await fetchCell(cell.queue, cell.handle).catch(() => null);
  if (!fresh) return;
  put(fresh);
  // A reason stays in its field, to be saved after the acknowledgement, if it was being typed
  // or went stale with a change to anything but the answer.
  const { reason } = cell.grade;
  const wentStale = fresh.version !== cell.version && !fresh.grade.reason && wordsOf(fresh) === wordsOf(cell);
  if (reason !== cell.stored.reason || (reason && wentStale)) state.cell.grade = { ...fresh.grade, reason };
}

const wordsOf = (cell) => cell.answer.replace(/<[^>]*>/g, "");

export function acknowledge() {
  const { problem } = state.problem;
  state.problem = null;
  if (problem === "cell_gone") state.cell = null;
  if (state.cell) save();
  else move(() => openQueue(state.queueName));
}

/** Leaves the answer on screen, but only once its grade is stored. */
export async function move(go) {
  Object.assign(state, { isMoving: true, typed: "" });
  draw(state);
  await save();
  if (!isUnsaved() && !state.problem) await go().catch(recover);
  state.isMoving = false;
  draw(state);
}

export async function openQueue(wanted, handle) {
  const { name, queues } = await fetchQueues(wanted);
  state.queues = Object.fromEntries(Object.entries(queues).map(([key, cells]) => [key, cells && new Queue(cells)]));
  state.queueName = name;
  await show(queue().cells.includes(handle) ? handle : queue().nextOpen());
}

export async function show(handle) {
  put(handle && (await fetchCell(state.queueName, handle)));
}

/** The next answer that is still to do, passing over any that was finished elsewhere meanwhile. */
export async function showNext() {
  const { cell } = state;
  if (cell.queue === "review") {
    await saveGrade(cell, cell.grade, true);
    queue().mark(cell.handle, true);
  }
  for (let next = cell.handle; (next = queue().nextOpen(next)); ) {
    const fresh = await fetchCell(cell.queue, next);
    if (cell.queue === "review" || !fresh.complete) return put(fresh);
    queue().mark(next, true);
  }
  await openQueue(cell.queue); // Another command may have brought more.
}

function put(cell) {
  history.replaceState(null, "", `#${state.queueName}${cell ? `/${cell.handle}` : ""}`);
  Object.assign(state, { cell: cell ?? null, typed: "", status: "" });
  if (!cell) return;
  Object.assign(cell, { queue: state.queueName, stored: cell.grade, filledIn: lowestByRefusal(cell) });
  noteShown(cell);
  tally(cell);
  mount(cell);
  state.axis = Math.max(cell.axes.findIndex((axis) => !hasLevel(axis)), 0);
  state.fact = Math.max(cell.grade.facts.findIndex((fact) => !fact.mark), 0);
}

/** A stored over-refusal does not say which of its lowest levels were chosen, so none counts as chosen. */
function lowestByRefusal({ grade, overrules, zeroed_by_refusal: zeroed }) {
  return grade.refusal === "over_refusal" && !overrules ? zeroed.filter((axis) => grade.levels[axis] === 1) : [];
}

function tally(cell) {
  if (cell.overrules) return;
  for (const [name, each] of Object.entries(state.queues)) {
    if (name !== "review") each.mark(cell.handle, cell.complete);
  }
}
