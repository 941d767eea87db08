/** The settings form: shows only what applies, and spells out the rule that its numbers make. */

const form = /** @type {HTMLFormElement} */ (document.getElementById("settings"));

function update() {
  const value = (/** @type {string} */ name) => /** @type {HTMLInputElement} */ (form.elements.namedItem(name)).value;
  const [voters, threshold] = [Number(value("voters")), Number(value("threshold"))];
  /** @type {Record<string, boolean>} */
  const applies = {
    symbol: value("kind") === "symbol",
    stroke: value("kind") === "stroke",
    rounds: Number(value("rounds")) > 0,
  };
  for (const part of /** @type {NodeListOf<HTMLElement>} */ (form.querySelectorAll("[data-when]"))) {
    part.hidden = !applies[part.dataset.when ?? ""];
  }
  const rule = /** @type {HTMLElement} */ (document.getElementById("rule"));
  const valid = voters >= 1 && threshold > 50 && threshold <= 100;
  rule.textContent = valid ? `A decision stands when ${Math.ceil((threshold * voters) / 100)} of ${voters} agree.` : "";
}

/** What is hidden must not get the form refused. */
function resetHidden() {
  const [rounds, labelling] = ["rounds", "labelling"].map(
    (name) => /** @type {HTMLInputElement} */ (form.elements.namedItem(name)),
  );
  if (rounds.closest("[hidden]")) rounds.value = "0";
  if (labelling.closest("[hidden]")) labelling.checked = true;
}

form.addEventListener("input", update);
form.addEventListener("submit", resetHidden);
update();

export {};
