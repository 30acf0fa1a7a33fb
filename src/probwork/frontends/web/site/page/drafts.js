// The user's texts, kept in this browser. A draft is `{id, name, text, files, time}`, and `files` has a stamp by name.
// A file belongs to one draft, so the text of a link, which starts a draft of its own, has none to read.
import { keyval } from "../vendor/libraries.js";
import { notify } from "./status.js";

// Several sites may share a host.
const PREFIX = `probwork ${new URL(".", location).pathname} `;
const NOT_KEPT = "This browser will not keep your work. Copy the link, or save it from the File menu.";

export const newStamp = () => crypto.getRandomValues(new Uint32Array(2)).join("-");
export const newDraft = (text, name = "") => ({ id: newStamp(), name, text: text.replace(/\r\n?/g, "\n"), files: {} });
export const isKeyOf = (key, draft) => key === PREFIX + draft.id;

/** The latest first. */
export function allDrafts() {
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
    return keys.map((key) => JSON.parse(localStorage.getItem(key))).sort((a, b) => b.time - a.time);
  } catch {
    return [];
  }
}

/** The draft that has this very text, or a new one. */
export function draftWith(text, name) {
  const fresh = newDraft(text, name);
  return allDrafts().find((draft) => draft.text === fresh.text) ?? fresh;
}

export function keep(draft) {
  try {
    localStorage.setItem(PREFIX + draft.id, JSON.stringify({ ...draft, time: Date.now() }));
  } catch {
    notify(NOT_KEPT);
  }
}

export function discard(draft) {
  localStorage.removeItem(PREFIX + draft.id);
  Object.values(draft.files).forEach(discardFile);
}

export const keepFile = async (stamp, bytes) => keyval.set(PREFIX + stamp, bytes);
export const keptFile = async (stamp) => keyval.get(PREFIX + stamp);
export const discardFile = async (stamp) => keyval.del(PREFIX + stamp);

export function titleOf({ name, text }) {
  const firstLine = text.trim().split("\n", 1)[0];
  return name || firstLine.replace(/^(#|>|title:|problem[^:]*:)\s*/i, "").slice(0, 60) || "Untitled";
}
