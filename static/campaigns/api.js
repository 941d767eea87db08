export class ApiError extends Error {
  /** @param {string} message @param {number} status 0 if the server was not reached. */
  constructor(message, status) {
    super(message);
    this.status = status;
  }

  /** Whether sending the same again may work. */
  get passing() {
    return this.status === 0 || this.status === 429 || this.status >= 500;
  }
}

const CONTRIBUTOR_TIMEOUT_MS = 30_000;

/**
 * @param {string} method
 * @param {string} path
 * @param {object} [body]
 * @param {string} [token] A contributor's. Without one the request is the signed-in organiser's.
 * @returns {Promise<any>}
 */
export async function request(method, path, body, token) {
  const headers = new Headers();
  if (token) headers.set("Authorization", `Contributor ${token}`);
  else headers.set("X-CSRFToken", document.querySelector("meta[name=csrf]")?.getAttribute("content") ?? "");
  const raw = body === undefined || body instanceof FormData;
  if (!raw) headers.set("Content-Type", "application/json");
  const signal = token ? AbortSignal.timeout(CONTRIBUTOR_TIMEOUT_MS) : undefined;
  let response;
  let text;
  try {
    response = await fetch(path, { method, headers, signal, body: raw ? body : JSON.stringify(body) });
    text = await response.text();
  } catch {
    throw new ApiError("The server cannot be reached.", 0);
  }
  const value = response.headers.get("Content-Type")?.includes("json") ? JSON.parse(text) : null;
  if (!response.ok) throw new ApiError(value?.detail ?? `The server answered ${response.status}.`, response.status);
  return value;
}
