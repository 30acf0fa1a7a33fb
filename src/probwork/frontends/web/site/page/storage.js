// What this site keeps in the browser: small things as JSON, and the contents of files.
import { keyval } from "../vendor/libraries.js";
import { notify } from "./status.js";

// Several sites may share a host.
const PREFIX = `probwork ${new URL(".", location).pathname} `;
const NOT_KEPT = "This browser will not keep your work. Copy the link, or save it from the File menu.";
let hasWarned = false;

/** A browser may refuse storage outright, or be full. The page then works without it. */
function withStorage(use, otherwise) {
  try {
    return use(localStorage);
  } catch {
    if (!hasWarned) notify(NOT_KEPT);
    hasWarned = true;
    return otherwise;
  }
}

export const store = (key, value) => withStorage((all) => all.setItem(PREFIX + key, JSON.stringify(value)));
export const recall = (key) => withStorage((all) => JSON.parse(all.getItem(PREFIX + key)), null);
export const forget = (key) => withStorage((all) => all.removeItem(PREFIX + key));

/** All that is stored under keys with this start. */
export const recallAll = (start) =>
  withStorage(Object.keys, [])
    .filter((key) => key.startsWith(PREFIX + start))
    .map((key) => recall(key.slice(PREFIX.length)));

/** Hear what another tab stores under keys with this start. */
export function onStored(start, listener) {
  addEventListener("storage", ({ key, newValue }) => {
    if (newValue && key.startsWith(PREFIX + start)) listener(JSON.parse(newValue));
  });
}

export const storeFile = async (stamp, bytes) => keyval.set(PREFIX + stamp, bytes);
export const recallFile = async (stamp) => keyval.get(PREFIX + stamp);
export const forgetFile = async (stamp) => keyval.del(PREFIX + stamp);
