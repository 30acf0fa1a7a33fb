// Completion: the prompt's own, which knows the problem's names, or the built-in words while Python is not free.
import { acceptCompletion, autocompletion, keymap, moveCompletionSelection } from "../vendor/libraries.js";
import { siteData } from "./dom.js";
import { engine, isLoaded } from "./python.js";

const { completions } = await siteData("language");
const WORD = /[\p{L}_][\p{L}\d_]*/u;
const LONGEST_WAIT_MS = 250;

/** `namesAt(line)` gives the names of the problem that a line is in. */
export function completion(namesAt) {
  async function source(context) {
    const line = context.state.doc.lineAt(context.pos);
    const before = line.text.slice(0, context.pos - line.from);
    const word = context.matchBefore(WORD)?.text ?? "";
    // One letter is more often a whole name than the start of one.
    if (/^\s*(>|title:|problem\b|part\b)|#|\/\//i.test(before) || (word.length < 2 && !context.explicit)) return null;
    const found = (await fromPython(before, namesAt(line.number))) ?? builtIn(word);
    const isNews = ({ label, replaces }) => label !== before.slice(before.length - replaces);
    return found.some(isNews) ? { from: context.pos - word.length, options: found.map(option), filter: false } : null;
  }
  // Enter ends the line unless a choice has been picked with the arrows. Tab takes the first, or leaves the editor.
  const tab = (view) => acceptCompletion(view) || (moveCompletionSelection(true)(view) && acceptCompletion(view));
  return [
    autocompletion({ override: [source], selectOnOpen: false, icons: false, interactionDelay: 0 }),
    keymap.of([{ key: "Tab", run: tab }]),
  ];
}

function fromPython(before, names = { nouns: {}, values: {} }) {
  if (!isLoaded()) return null;
  const reply = engine.call("complete", { before, ...names }).then(
    (found) => (found.error ? null : found),
    () => null,
  );
  return Promise.race([reply, new Promise((resolve) => setTimeout(resolve, LONGEST_WAIT_MS))]);
}

const builtIn = (word) =>
  completions
    .filter(({ label }) => label.toLowerCase().startsWith(word.toLowerCase()))
    .map((found) => ({ ...found, replaces: word.length }));

/** A name may be several words, so each choice says how much it replaces. */
function option({ replaces, ...shown }) {
  const apply = (view, _, __, to) => {
    const from = to - replaces;
    view.dispatch({ changes: { from, to, insert: shown.label }, selection: { anchor: from + shown.label.length } });
  };
  return { ...shown, apply };
}
