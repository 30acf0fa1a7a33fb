// The foot of the page: what is going on, and passing notices.
import { $, worded } from "./dom.js";

const NOTICE_MS = 7000;
let noticeTimer;

export function notify(message) {
  $("#notice").replaceChildren(...worded(message));
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => $("#notice").replaceChildren(), NOTICE_MS);
}

/** `state` is the engine's: "loading", "ready" or "failed". */
export function showActivity({ text, state, calls }) {
  const isWorking = state === "ready" && calls > 0;
  $("#activity").hidden = state === "ready" && !isWorking;
  $("#activity").className = state;
  $("#activity span").textContent = isWorking ? "Solving…" : text;
  $("#stop").hidden = !isWorking;
}
