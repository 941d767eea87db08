/** The class's drawings as they grow. Pictures are made by workers, so only those in sight are asked for, a few at a time. */

import { counted, h, reason, setText } from "../js/lib/dom.js";
import { byId, call, poll } from "./api.js";

const LOOK_MS = 2000;
const PICTURES_AT_ONCE = 2;
const [wall, count, names] = [byId("wall"), byId("count"), /** @type {HTMLInputElement} */ (byId("names"))];

/** @typedef {{work: number, name: string, revision: number, handed_in: boolean}} Listed */

class Tile {
  #picture = h("img", { alt: "" });
  #name = h("span");
  #badge = h("span", { class: "badge success push" }, "Handed in");
  #pictured = -1;
  inSight = false;

  /** @param {Listed} listed */
  constructor(listed) {
    this.listed = listed;
    const caption = h("span", { class: "row small" }, this.#name, this.#badge);
    this.element = h(
      "a",
      { class: "card item", href: `/works/${listed.work}/`, title: "Project it" },
      this.#picture,
      caption,
    );
  }

  get outdated() {
    return this.inSight && this.#pictured !== this.listed.revision;
  }

  /** @param {number} place */
  label(place) {
    setText(this.#name, names.checked ? this.listed.name : `Drawing ${place + 1}`);
    this.#badge.hidden = !this.listed.handed_in;
  }

  async fetchPicture() {
    const { work, revision } = this.listed;
    this.#pictured = revision;
    this.#picture.src = `/api/works/${work}/picture?rev=${revision}`;
    await this.#picture.decode().catch(() => {
      this.#pictured = -1;
    });
  }
}

/** @type {Map<number, Tile>} */
const tiles = new Map();
const watcher = new IntersectionObserver((entries) => {
  for (const { target, isIntersecting } of entries) {
    for (const tile of tiles.values()) if (tile.element === target) tile.inSight = isIntersecting;
  }
});
const label = () => [...tiles.values()].map((tile, place) => tile.label(place));

async function list() {
  /** @type {Listed[]} */
  const works = await call(`/api/exercises/${wall.dataset.id}/wall`);
  const present = new Set(works.map(({ work }) => work));
  for (const [work, tile] of tiles) if (!present.has(work) && tiles.delete(work)) tile.element.remove();
  for (const listed of works) {
    const tile = Object.assign(tiles.get(listed.work) ?? new Tile(listed), { listed });
    tiles.set(listed.work, tile);
    if (!tile.element.isConnected) watcher.observe(wall.appendChild(tile.element));
  }
  label();
  const done = works.filter((each) => each.handed_in).length;
  const summary = `${counted(works.length, "drawing")}, ${done} handed in. Press one to project it, without its name.`;
  setText(count, works.length ? summary : "Drawings appear here as students open the exercise.");
}

async function fetchPictures() {
  const due = [...tiles.values()].filter((tile) => tile.outdated);
  const work = async () => {
    while (due.length) await due.shift()?.fetchPicture();
  };
  await Promise.all(Array.from({ length: PICTURES_AT_ONCE }, work));
}

const fail = (/** @type {unknown} */ error) => setText(count, reason(error));
names.addEventListener("change", label);
poll(LOOK_MS, list, fail);
poll(LOOK_MS / 4, fetchPictures, fail);
