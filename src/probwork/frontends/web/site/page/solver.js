// Keeps the results in step with the text. Only problems that have changed are solved, and newer text comes first.
import { Stopped } from "../engine.js";
import { ask, engine, isWorking } from "./python.js";

// To end the worker costs a new start, so a problem that has been edited away gets this long to finish.
const PATIENCE_MS = 4000;
const MOST_KEPT = 300;

export class Solver {
  /** The text's problems, as the bridge outlines them. Each gains a `result` once it is begun. */
  problems = [];
  /** Why the text as a whole could not be read, if it could not. */
  failure = "";
  #onChange;
  #kept = new Map();
  #wanted = null;
  #outlined = null;
  #running = null;
  #isBusy = false;
  #isHalted = false;
  #impatience;

  constructor(onChange) {
    this.#onChange = onChange;
  }

  /** Whether `problems` are those of the newest text. */
  get isCurrent() {
    return this.#outlined === this.#wanted;
  }

  /** The job is `{text, files, settings}`. The problem at `line` goes first. */
  solve(job, line) {
    this.#wanted = job;
    this.line = line;
    clearTimeout(this.#impatience);
    this.#impatience = setTimeout(() => this.#dropOutdated(), PATIENCE_MS);
    this.#work();
  }

  /** Give up on the problem in hand, and leave the rest until the next change. */
  stop() {
    this.#isHalted = true;
    engine.stop();
  }

  retry(problem) {
    for (const key of [problem.key, problem.placed_key]) this.#kept.delete(key);
    problem.result = null;
    this.#work();
  }

  problemAt(line) {
    return this.problems.findLast((problem) => problem.lines[0] <= line) ?? this.problems[0];
  }

  #dropOutdated() {
    const problem = this.#running;
    if (!problem || this.#wanted.text.includes(problem.typed) || !isWorking()) return;
    problem.isDropped = true;
    engine.stop();
  }

  async #work() {
    this.#isHalted = false;
    if (this.#isBusy) return;
    this.#isBusy = true;
    while (!this.#isHalted) {
      const next = [this.problemAt(this.line), ...this.problems].find((problem) => problem && !problem.result);
      if (!this.isCurrent) await this.#outline(this.#wanted);
      else if (next) await this.#solve(next);
      else break;
      this.#onChange();
    }
    if (!this.isCurrent) await this.#outline(this.#wanted);
    for (const problem of this.problems) problem.result ??= { blocks: [], isDone: true, failure: "Stopped." };
    this.#isBusy = false;
    this.#onChange();
    if (!this.isCurrent) this.#work();
  }

  async #outline(job) {
    [this.problems, this.failure] = await ask("outline", job).then(
      (problems) => [problems, ""],
      (error) => [[], error.message],
    );
    this.#outlined = job;
    for (const problem of this.problems) {
      problem.result = this.#kept.get(problem.key) ?? this.#kept.get(problem.placed_key);
    }
  }

  async #solve(problem) {
    const result = (problem.result = { blocks: [], isDone: false });
    this.#running = problem;
    try {
      result.names = await ask("solve", { ...this.#outlined, place: this.problems.indexOf(problem) }, (block) => {
        result.blocks.push(block);
        this.#onChange();
      });
    } catch (error) {
      result.failure =
        error instanceof Stopped && !error.timedOut ? "Stopped. Your text is as you left it." : error.message;
    }
    this.#running = null;
    result.isDone = true;
    if (!problem.isDropped) this.#keep(problem, result);
  }

  #keep(problem, result) {
    this.#kept.set(result.blocks.some((block) => block.is_placed) ? problem.placed_key : problem.key, result);
    if (this.#kept.size > MOST_KEPT + this.problems.length) this.#kept.delete(this.#kept.keys().next().value);
  }
}
