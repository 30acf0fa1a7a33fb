// The editor. A place in it is `[line, column]`, as the bridge gives them.
import {
  bracketMatching,
  closeBrackets,
  closeBracketsKeymap,
  defaultKeymap,
  EditorState,
  EditorView,
  highlightActiveLine,
  highlightSpecialChars,
  history,
  historyKeymap,
  keymap,
  lineNumbers,
  lintKeymap,
  placeholder,
  setDiagnostics,
} from "../vendor/libraries.js";
import { colours } from "./colours.js";
import { completion } from "./completion.js";
import { element, worded } from "./dom.js";
import { offer } from "./results.js";

export class Editor {
  #view;
  #extensions;
  #faults = [];

  constructor(parent, { onEdit, onMove, namesAt }) {
    this.#extensions = [
      lineNumbers(),
      history(),
      highlightActiveLine(),
      highlightSpecialChars(),
      bracketMatching(),
      closeBrackets(),
      colours,
      completion(namesAt),
      placeholder("ask P(2d6 = 7)"),
      keymap.of([...closeBracketsKeymap, ...defaultKeymap, ...historyKeymap, ...lintKeymap]),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": "Problem text" }),
      // A dropped file is the page's to open, and is not pasted in.
      EditorView.domEventHandlers({ drop: (event) => event.dataTransfer.files.length > 0 }),
      EditorView.updateListener.of(({ docChanged, selectionSet }) =>
        docChanged ? onEdit() : selectionSet && onMove(),
      ),
    ];
    this.#view = new EditorView({ parent });
  }

  get text() {
    return this.#view.state.doc.toString();
  }

  /** The number of the cursor's line. */
  get line() {
    const { doc, selection } = this.#view.state;
    return doc.lineAt(selection.main.head).number;
  }

  /** Start on another text, with a history of its own. */
  load(text) {
    this.#faults = [];
    this.#view.setState(EditorState.create({ doc: text, extensions: this.#extensions }));
    this.#view.dispatch({ effects: EditorView.scrollIntoView(0) });
  }

  focus() {
    this.#view.focus();
  }

  append(text) {
    const end = this.#view.state.doc.length;
    this.#write(end, end, text);
  }

  replace({ from, to, insert }) {
    this.#write(this.#offset(from), this.#offset(to), insert);
  }

  select({ from, to }) {
    this.#view.dispatch({ selection: { anchor: this.#offset(from), head: this.#offset(to) }, scrollIntoView: true });
    this.focus();
  }

  underline(faults) {
    if (faults.length === this.#faults.length && faults.every((fault, place) => fault === this.#faults[place])) return;
    this.#faults = faults;
    this.#view.dispatch(
      setDiagnostics(
        this.#view.state,
        faults.map((fault) => this.#diagnostic(fault)),
      ),
    );
  }

  #diagnostic({ from, to, message, mend, replacements }) {
    return {
      from: this.#offset(from),
      to: this.#offset(to),
      severity: "error",
      message: `${message} ${mend}`,
      renderMessage: () => element("span", {}, ...worded(`${message}\n${mend}`.trim())),
      actions: replacements.map((one) => ({ name: offer(one), apply: () => this.replace(one) })),
    };
  }

  #write(from, to, insert) {
    this.#view.dispatch({
      changes: { from, to, insert },
      selection: { anchor: from + insert.length },
      scrollIntoView: true,
    });
    this.focus();
  }

  #offset([number, column]) {
    const { doc } = this.#view.state;
    const line = doc.line(Math.min(number, doc.lines));
    return Math.min(line.from + column, line.to);
  }
}
