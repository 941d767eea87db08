/**
 * Keeps an element's children in step with a list, making only those that are new. Most of a large diagram is the
 * same from one result to the next.
 * @template T
 * @template {Element} E
 */
export class Keyed {
  /** @type {Map<string, {item: T, element: E}>} */
  entries = new Map();

  /** @param {Element} parent @param {(item: T) => string} keyOf Covers all that `make` reads. @param {(item: T) => E} make */
  constructor(parent, keyOf, make) {
    this.parent = parent;
    this.keyOf = keyOf;
    this.make = make;
  }

  /** @param {T[]} items */
  update(items) {
    const before = this.entries;
    this.entries = new Map();
    for (const item of items) {
      const key = this.keyOf(item);
      this.entries.set(key, { item, element: before.get(key)?.element ?? this.make(item) });
    }
    for (const [key, { element }] of before) if (!this.entries.has(key)) element.remove();
    let next = this.parent.firstElementChild;
    for (const { element } of this.entries.values()) {
      if (element === next) next = element.nextElementSibling;
      else this.parent.insertBefore(element, next);
    }
  }
}
