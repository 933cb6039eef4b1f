/** Calls to the API as the signed-in person. */

export class ApiError extends Error {
  /** @param {number} status 0 if the server could not be reached @param {string} message @param {any} [answer] */
  constructor(status, message, answer) {
    super(message);
    Object.assign(this, { status, answer });
  }
}

/**
 * @param {string} method
 * @param {string} path absolute, or relative to this project's API
 * @param {object | FormData} [body]
 * @param {string} [seen] the state that the write is to apply to
 * @returns {Promise<any>} the decoded answer; rejects with an ApiError
 */
export async function api(method, path, body, seen) {
  const upload = body instanceof FormData;
  // Read on every call: signing in again in another tab changes it.
  const headers = { "X-CSRFToken": document.cookie.match(/(?:^|; )chemtables-csrf=(\w+)/)?.[1] ?? "" };
  headers["X-Page-User"] = document.body.dataset.user;
  if (seen) headers["X-Seen"] = seen;
  if (!upload) headers["Content-Type"] = "application/json";
  const url = path.startsWith("/") ? path : document.body.dataset.api + path;
  const sent = upload ? { body } : { body: JSON.stringify(body), signal: AbortSignal.timeout(60_000) };
  const response = await fetch(url, { method, headers, ...sent }).catch(() => {
    throw new ApiError(0, "The server can't be reached.");
  });
  if (response.status === 204) return null;
  const answer = await response.json().catch(() => null);
  if (response.ok && answer !== null) return answer;
  if (response.status === 401) throw new ApiError(401, "You have been signed out. Sign in again to go on.");
  throw new ApiError(response.ok ? 0 : response.status, answer?.detail ?? `The server failed (${response.status}).`, answer);
}
