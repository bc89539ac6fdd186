// The paste form: shows the chosen question, and loses nothing that has been typed.

import { keepPaste } from "./api.js";

const TYPING_PAUSE = 500;
const element = (id) => document.getElementById(id);
const form = element("paste");
let timer;
let isSubmitting = false;

// Requests go one after another, so that a late reply never replaces a newer one.
let requests = Promise.resolve();
const inTurn = (request) => (requests = requests.then(request).catch(warn));

function warn(error) {
  const banner = element("problem");
  banner.textContent = (error.problem && error.message) || banner.dataset.offline;
  banner.hidden = isSubmitting = false;
}

async function showChoice(isOtherModel) {
  const { model, question, product, web_search: search } = form.elements;
  const address = new URL(form.action);
  address.searchParams.set("model", model.value);
  address.searchParams.set("question", question.value);
  const page = new DOMParser().parseFromString(await (await fetch(address)).text(), "text/html");
  const fresh = page.getElementById("paste").elements;
  element("replace")?.remove();
  for (const id of ["asked", "answered"]) element(id).replaceWith(page.getElementById(id));
  const labels = new Map([...fresh.question.options].map((option) => [option.value, option.text]));
  for (const option of question.options) option.text = labels.get(option.value) ?? option.text;
  if (!isOtherModel) return;
  // The model's own last settings, where nothing was entered for it just now.
  if ([product.dataset.last, ""].includes(product.value)) product.value = fresh.product.value;
  product.dataset.last = fresh.product.value;
  search.value ||= fresh.web_search.value;
}

form?.addEventListener("input", ({ target }) => {
  if (target.id === "model") for (const choice of form.elements.web_search) choice.checked = false;
  if (target.matches("select")) inTurn(() => showChoice(target.id === "model"));
  clearTimeout(timer);
  timer = setTimeout(() => inTurn(() => keepPaste(form)), TYPING_PAUSE);
});

// The page is left only once the desk has answered, so a stopped desk cannot take the text with it.
document.addEventListener("submit", (event) => {
  event.preventDefault();
  clearTimeout(timer);
  if (isSubmitting) return;
  isSubmitting = true;
  inTurn(() => keepPaste(form).then(() => event.target.submit()));
});
addEventListener("pageshow", () => (isSubmitting = false));

form?.addEventListener("click", async ({ target }) => {
  if (target.id !== "copy") return;
  await navigator.clipboard.writeText(element("prompt").textContent);
  target.textContent = target.dataset.copied;
});

form?.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey) && !event.isComposing) {
    event.preventDefault();
    form.requestSubmit();
  }
});
