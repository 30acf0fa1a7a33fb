// The solutions beside the editor. Their HTML comes from Python's renderer, which keeps the user's text as text.
import { $, button, element, worded } from "./dom.js";

const NOTHING_ASKED = "State what you know, and then ask a question, such as `ask P(2d6 = 7)`.";

export const faultsOf = (problem) => problem.result?.blocks.flatMap((block) => block.fault ?? []) ?? [];

export class Results {
  #actions;
  #shown = [];

  /** The actions are `goTo(fault)`, `replace(replacement)` and `retry(problem)`. */
  constructor(actions) {
    this.#actions = actions;
  }

  /** A problem that `isReady` does not pass keeps what was in its place, faded, so that the page does not jump. */
  show({ problems, failure }, isReady) {
    const spare = new Set(this.#shown);
    const take = (view) => (spare.delete(view) ? view : null);
    const same = problems.map(({ result }) => take([...spare].find((view) => result && view.result === result)));
    this.#shown = problems.map((problem, place) => {
      const isHeld = !same[place] && !isReady(problem);
      const view =
        same[place] ?? (isHeld ? take(this.#shown[place]) : null) ?? this.#view(isHeld ? null : problem.result);
      view.problem = problem;
      view.section.classList.toggle("stale", isHeld);
      if (!isHeld) this.#fill(view);
      return view;
    });
    this.#arrange();
    const hasResults = problems.some((problem) => problem.asks || faultsOf(problem).length);
    $("#hint").replaceChildren(...worded(failure || (hasResults ? "" : NOTHING_ASKED)));
  }

  clear() {
    this.#shown = [];
    this.#arrange();
  }

  /** Bring the result of a line into view, where the solutions scroll by themselves. */
  reveal(line) {
    const pane = $("#solve .reading");
    const view = this.#shown.findLast(({ problem }) => problem.lines[0] <= line);
    if (!view || pane.scrollHeight <= pane.clientHeight) return;
    const blocks = [...view.section.querySelectorAll(".block:not(.stated)")];
    const own = blocks.find((block) => view.problem.lines[block.dataset.at] >= line) ?? blocks.at(-1);
    own?.scrollIntoView({ block: "nearest" });
  }

  #view(result) {
    return { result, count: 0, section: element("section") };
  }

  #fill(view) {
    const { blocks, failure } = view.result;
    view.section.append(...blocks.slice(view.count).map((block) => this.#block(block)));
    view.count = blocks.length;
    if (failure && !view.hasFailed) {
      const again = button("Try again", () => this.#actions.retry(view.problem));
      view.section.append(
        element("div", { className: "block" }, element("p", { className: "open" }, failure), mends(again)),
      );
      view.hasFailed = true;
    }
  }

  #block({ at, html, fault, is_stated }) {
    const block = element("div", { className: is_stated ? "block stated" : "block", innerHTML: html });
    block.dataset.at = at;
    if (!fault) return block;
    const { goTo, replace } = this.#actions;
    const offers = fault.replacements.map((one) => button(offer(one), () => replace(one), { className: "strong" }));
    block.append(
      mends(
        ...offers,
        button(`Go to line ${fault.from[0]}`, () => goTo(fault)),
      ),
    );
    return block;
  }

  /** Sections that stay are not moved, and so keep their layout and the focus. */
  #arrange() {
    const list = $("#results");
    const sections = this.#shown.map((view) => view.section);
    for (const child of [...list.children]) if (!sections.includes(child)) child.remove();
    sections.forEach((section, place) => {
      if (list.children[place] !== section) list.insertBefore(section, list.children[place] ?? null);
    });
  }
}

const mends = (...buttons) => element("div", { className: "mends" }, ...buttons);

/** The label of a mend that one click makes. */
export const offer = ({ insert }) => (insert.length > 40 || insert.includes("\n") ? "Use this" : `Use ${insert}`);
