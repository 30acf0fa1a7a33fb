// The user's texts, kept in this browser. A draft is `{id, name, text, files, time}`, and `files` has a stamp by name.
// A file belongs to one draft, so the text of a link, which starts a draft of its own, has none to read.
import { forget, forgetFile, onStored, recallAll, store } from "./storage.js";

const KEY = "draft ";

export const newStamp = () => crypto.getRandomValues(new Uint32Array(2)).join("-");
export const newDraft = (text, name = "") => ({ id: newStamp(), name, text: text.replace(/\r\n?/g, "\n"), files: {} });
export const keep = (draft) => store(KEY + draft.id, { ...draft, time: Date.now() });
export const onKeptElsewhere = (listener) => onStored(KEY, listener);

/** The latest first. */
export const allDrafts = () => recallAll(KEY).sort((a, b) => b.time - a.time);

/** The draft that has this very text, or a new one. */
export function draftWith(text, name) {
  const fresh = newDraft(text, name);
  return allDrafts().find((draft) => draft.text === fresh.text) ?? fresh;
}

export function discard(draft) {
  forget(KEY + draft.id);
  Object.values(draft.files).forEach(forgetFile);
}

export function titleOf({ name, text }) {
  const firstLine = text.trim().split("\n", 1)[0];
  return name || firstLine.replace(/^(#|>|title:|problem[^:]*:)\s*/i, "").slice(0, 60) || "Untitled";
}
