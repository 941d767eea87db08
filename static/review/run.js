/** A training run's page follows the run until it ends. */

import { enlargeOnClick, redraw } from "./parts.js";

const POLL_MS = 1500;

async function follow() {
  try {
    const response = await fetch(location.href);
    const html = await response.text();
    if (response.ok && !new DOMParser().parseFromString(html, "text/html").getElementById("unfinished"))
      return location.reload();
    redraw(html);
  } catch {
    // The server may be restarting. The next look will tell.
  }
  setTimeout(follow, POLL_MS);
}

enlargeOnClick();
if (document.getElementById("unfinished")) setTimeout(follow, POLL_MS);
