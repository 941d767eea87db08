/** Signing in or out in another tab changes the token, so the cookie's goes before the page's own. @param {string} fallback */
export function csrfToken(fallback) {
  return document.cookie.match(/(?:^|; )csrftoken=([^;]+)/)?.[1] ?? fallback;
}

/** A request got no answer at all. */
export class Unreachable extends Error {}

/**
 * Calls the REST API with the page's session. A failure is an Error whose message is fit to show.
 * @param {string} url
 * @param {{method?: string, csrf?: string, json?: unknown, file?: File}} [options]
 */
export async function request(url, { method, csrf = "", json, file } = {}) {
  /** @type {Record<string, string>} */
  const headers = { "X-CSRFToken": csrfToken(csrf) };
  let body;
  if (file) {
    body = new FormData();
    body.set("file", file);
  } else if (json !== undefined) {
    body = JSON.stringify(json);
    headers["Content-Type"] = "application/json";
  }
  const response = await fetch(url, { method: method ?? (body ? "POST" : "GET"), headers, body }).catch(() => {
    throw new Unreachable("The server cannot be reached. Try again when you are back online.");
  });
  if (response.ok) return response;
  const refusal = await response.json().catch(() => ({}));
  throw new Error(refusal.detail ?? `The server answered with error ${response.status}.`);
}

/** @param {Parameters<typeof request>} args */
export async function requestJson(...args) {
  return (await request(...args)).json();
}
