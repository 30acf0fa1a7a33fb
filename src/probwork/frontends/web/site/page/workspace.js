// The view for solving: one draft in the editor, with its files and its results.
import { hashFor } from "./address.js";
import { $, $$ } from "./dom.js";
import { keep, onKeptElsewhere, titleOf } from "./drafts.js";
import { Editor } from "./editor.js";
import { faultsOf, Results } from "./results.js";
import { Shelf } from "./shelf.js";
import { Solver } from "./solver.js";

// A line that is being typed is faulty most of the time, so an error waits for a pause. So does half a result.
const PAUSE_MS = 700;
// Browsers refuse to rewrite the address many times a second.
const ADDRESS_MS = 350;

export class Workspace {
  draft;
  solver = new Solver(() => this.#show());
  shelf = new Shelf(() => this.#changed());
  editor = new Editor($("#editor"), {
    onEdit: () => this.#edited(),
    onMove: () => this.#results.reveal(this.editor.line),
    namesAt: (line) => this.#names.get(this.solver.problems.indexOf(this.solver.problemAt(line))),
  });
  #results = new Results({
    goTo: (fault) => this.editor.select(fault),
    replace: (replacement) => this.solver.isCurrent && this.editor.replace(replacement),
    retry: (problem) => this.solver.retry(problem),
  });
  // The names last known for each problem, by its place: completion cannot wait for the newest.
  #names = new Map();
  #pause = null;
  #addressTimer;
  #isFollowing = false;

  constructor() {
    $("#settings").onsubmit = (event) => event.preventDefault();
    $("#settings").oninput = () => this.#solve();
    // The same draft may be open in another tab.
    onKeptElsewhere((draft) => draft.id === this.draft?.id && this.open(draft));
  }

  get job() {
    const { steps, variant } = $("#settings").elements;
    const settings = { steps: steps.checked, variant: variant.validity.valid ? variant.valueAsNumber : 1 };
    return { text: this.editor.text, files: { ...this.shelf.files }, settings };
  }

  async open(draft) {
    clearTimeout(this.#addressTimer);
    if (draft.id !== this.draft?.id) this.#results.clear();
    this.draft = draft;
    this.#isFollowing = false;
    this.editor.load(draft.text);
    await this.shelf.load(draft);
    this.writeAddress();
    this.#solve();
  }

  writeAddress() {
    if (!this.draft || $("#solve").hidden) return;
    history.replaceState({ id: this.draft.id }, "", hashFor("text", this.draft.text));
    document.title = `${titleOf(this.draft)} · probwork`;
  }

  #edited() {
    clearTimeout(this.#pause);
    this.#pause = setTimeout(() => {
      this.#pause = null;
      this.#show();
    }, PAUSE_MS);
    this.#isFollowing = true;
    this.draft.text = this.editor.text;
    this.#changed();
  }

  #changed() {
    keep(this.draft);
    clearTimeout(this.#addressTimer);
    this.#addressTimer = setTimeout(() => this.writeAddress(), ADDRESS_MS);
    this.#solve();
  }

  #solve() {
    $("#results").ariaBusy = true;
    this.solver.solve(this.job, this.editor.line);
  }

  #show() {
    if (!this.solver.isCurrent) return;
    const { problems } = this.solver;
    const inHand = this.solver.problemAt(this.editor.line);
    const isQuiet = (problem) => problem.result.isDone && (problem !== inHand || !faultsOf(problem).length);
    const isReady = (problem) => Boolean(problem.result) && (!this.#pause || isQuiet(problem));
    $("#variant").hidden = !problems.some((problem) => problem.varies);
    this.#results.show(this.solver, isReady);
    this.editor.underline(problems.filter(isReady).flatMap(faultsOf));
    problems.forEach(({ result }, place) => result?.names && this.#names.set(place, result.names));
    if (problems.every((problem) => isReady(problem) && problem.result.isDone)) this.#finish();
  }

  #finish() {
    $("#results").ariaBusy = false;
    if (this.#isFollowing) this.#results.reveal(this.editor.line);
    this.#isFollowing = false;
    const [answers, errors] = ["p.result, #results p.open", "p.error"].map((kind) => $$(`#results ${kind}`).length);
    if (!this.#pause) $("#spoken").textContent = `Answers: ${answers}. Errors: ${errors}.`;
  }
}
