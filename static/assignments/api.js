import { request } from "../js/lib/http.js";

const csrf = document.querySelector("meta[name=csrf]")?.getAttribute("content") ?? "";

/** The API's answer, or null if it has none. @param {string} path @param {Parameters<typeof request>[1]} [options] */
export async function call(path, options) {
  const text = await (await request(path, { csrf, ...options })).text();
  return text ? JSON.parse(text) : null;
}

/** @param {number} milliseconds */
export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/**
 * Calls `look` again and again while the page is in sight, each time after the last has ended.
 * @param {number} milliseconds @param {() => Promise<unknown>} look @param {(error: unknown) => void} fail
 */
export async function poll(milliseconds, look, fail) {
  for (;;) {
    if (!document.hidden) await look().catch(fail);
    await pause(milliseconds);
  }
}

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
