// What this tab can undo. It outlasts a reload, and never reaches into another tab's work.

import { token } from "./api.js";

const LONGEST = 200;
// `revisions` holds each cell's grade as this tab last saw it stored.
let { steps, revisions } = JSON.parse(sessionStorage.getItem(token)) ?? { steps: [], revisions: {} };
addEventListener("pagehide", () => sessionStorage.setItem(token, JSON.stringify({ steps, revisions })));

export const lastStep = () => steps.at(-1);
export const popStep = () => steps.pop();

export function pushStep(step) {
  steps = [...steps.slice(1 - LONGEST), step];
}

export function forgetSteps({ handle }) {
  steps = steps.filter((step) => step.handle !== handle);
}

export function noteSaved({ handle, revision }) {
  revisions[handle] = revision;
}

/** Steps on a cell that has since changed elsewhere would overwrite that change. */
export function noteShown(cell) {
  if (revisions[cell.handle] !== cell.revision) forgetSteps(cell);
  noteSaved(cell);
}
