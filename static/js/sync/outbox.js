/** Edits that the server has not acknowledged, kept in IndexedDB so that they outlive the tab. */

/** @import { Edit } from "../types.js" */

const STORE = "edits";

/** @template T @param {IDBRequest<T>} request @returns {Promise<T>} */
function answer(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/** @type {Promise<IDBDatabase> | undefined} */
let database;

async function open() {
  const request = indexedDB.open("sketchweb", 1);
  request.onupgradeneeded = () => {
    // The rising key keeps the order in which edits were made, across tabs.
    const store = request.result.createObjectStore(STORE, { autoIncrement: true });
    store.createIndex("drawing", "drawing");
    store.createIndex("id", "edit.id");
  };
  const opened = await answer(request);
  opened.onclose = () => {
    database = undefined;
  };
  return opened;
}

/** @param {IDBTransactionMode} mode */
async function store(mode) {
  database ??= open();
  return (await database).transaction(STORE, mode).objectStore(STORE);
}

/** Resolves once the edits are stored. @param {string} drawing @param {Edit[]} edits @returns {Promise<void>} */
export async function keep(drawing, edits) {
  const edited = await store("readwrite");
  for (const edit of edits) edited.add({ drawing, edit });
  const { transaction } = edited;
  // Left to commit by itself, the transaction would be lost if the tab closed now.
  transaction.commit();
  return new Promise((resolve, reject) => {
    transaction.oncomplete = () => resolve();
    transaction.onabort = () => reject(transaction.error);
  });
}

/** @param {string} id An edit's. */
export async function forget(id) {
  const edits = await store("readwrite");
  const key = await answer(edits.index("id").getKey(id));
  if (key !== undefined) edits.delete(key);
}

/** A drawing's edits from any tab, oldest first. @param {string} drawing @returns {Promise<Edit[]>} */
export async function waiting(drawing) {
  const rows = await answer((await store("readonly")).index("drawing").getAll(drawing));
  return rows.map((row) => row.edit);
}
