/** The form on which an exercise is written. */

import { h, readJson } from "../js/lib/dom.js";
import { byId } from "./api.js";
import { additions } from "./forms.js";
import { readSpecification, writeSpecification } from "./specification.js";

/** @typedef {Record<string, any>} Exercise */

/** @type {{exercise: Exercise | null, ready: Exercise[]}} */
const { exercise, ready } = readJson("config");
const form = /** @type {HTMLFormElement} */ (byId("exercise"));
const [start, chooser] = /** @type {HTMLSelectElement[]} */ ([byId("start"), byId("ready")]);

/** @param {Exercise} given */
function show(given) {
  form.reset();
  for (const field of /** @type {NodeListOf<HTMLInputElement>} */ (form.querySelectorAll("[name]"))) {
    if (field.type === "checkbox") field.checked = Boolean(given[field.name]);
    else if (field.name in given) field.value = given[field.name] ?? "";
  }
  writeSpecification(given.specification);
}

if (exercise) show(exercise);
else {
  chooser.append(...ready.map(({ title }, place) => h("option", { value: place }, title)));
  chooser.addEventListener("change", () => chooser.value && show(ready[Number(chooser.value)]));
}

/** A specification that was left alone is not sent, so that nothing is marked again. */
const untouched = exercise && JSON.stringify(readSpecification());

additions.set(form, () => {
  const right = readSpecification();
  const begin = start.value ? { start_drawing: start.value } : { start: null };
  return { ...(JSON.stringify(right) === untouched ? {} : right), ...(start.value === "kept" ? {} : begin) };
});
