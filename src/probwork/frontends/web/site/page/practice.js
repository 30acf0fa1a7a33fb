// The view for practice. Python sets each question and judges each attempt: this only shows and keeps its replies.
import { hashFor } from "./address.js";
import { $, choice, element, fromBase64, siteData, worded } from "./dom.js";
import { ask, engine } from "./python.js";
import { notify } from "./status.js";
import { recall, store } from "./storage.js";

export class PracticeView {
  #set;
  /** `turns` are the exchanges on this problem, `at` the last reply's place, and `next` a problem that waits its turn. */
  #sitting;
  #isBusy = false;

  constructor() {
    $("#attempt").onsubmit = (event) => {
      event.preventDefault();
      if ($("#typed").value.trim()) this.#act("attempt", $("#typed").value.trim());
    };
    for (const control of $("#practice").querySelectorAll("[data-action]")) {
      control.onclick = () => this.#act(control.dataset.action);
    }
    $("#go-on").onclick = () => this.#take(this.#sitting.next);
    $("#problem").onchange = ({ target }) => this.#act("start", target.value, this.#sitting.at?.variant ?? 1);
    $("#all-sets").onclick = () => this.go("");
  }

  /** Show the set of this name where the student left it, or else the list of sets. */
  async open(name) {
    const sets = await siteData("practice");
    this.#set = sets.length === 1 ? sets[0] : sets.find((set) => set.name === name);
    $("#sets").hidden = Boolean(this.#set);
    $("#sitting").hidden = !this.#set;
    $("#all-sets").hidden = sets.length === 1;
    document.title = `${this.#set?.title ?? "Practice"} · probwork`;
    if (this.#set) return this.#resume(this.#set);
    if (name) notify(`There is no practice set \`${name}\` here.`);
    const card = (set) => choice(set.title, problemCount(set), () => this.go(set.name));
    $("#sets div").replaceChildren(...sets.map(card));
  }

  /** Open a set, by default the last one, so that Back returns to what was there before. */
  async go(name = this.#set?.name ?? "") {
    history.pushState(null, "", name ? hashFor("practice", name) : "#practice");
    await this.open(name);
    if (!this.#set) $("#sets button").focus();
  }

  #resume({ name, title, text, files, problems }) {
    const stamps = Object.keys(files).map((file, place) => [file, `practice-${place}`]);
    for (const [file, stamp] of stamps) engine.putFile(stamp, fromBase64(files[file]));
    const job = { text, files: Object.fromEntries(stamps) };
    const kept = recall(`practice ${name}`);
    // A place in a key means nothing once the teacher has changed it.
    this.#sitting = kept?.job.text === text ? { ...kept, job } : { name, job, turns: [], at: null, next: null };
    $("#set-title").textContent = title;
    $("#problem").replaceChildren(...problems.map(({ label, title }) => new Option(title, label)));
    $("#problem").hidden = problems.length < 2;
    $("#typed").value = "";
    this.#isBusy = $("#turns").ariaBusy = false;
    this.#show(true);
    if (!this.#sitting.at) this.#act("start");
  }

  async #act(action, ...args) {
    if (this.#isBusy) return;
    const sitting = this.#sitting;
    const position = action === "start" ? null : sitting.at.position;
    this.#isBusy = $("#turns").ariaBusy = true;
    const reply = await ask("practise", { ...sitting.job, action, position, arguments: args }).catch((error) => error);
    if (sitting !== this.#sitting) return;
    this.#isBusy = $("#turns").ariaBusy = false;
    if (reply instanceof Error) return $("#trouble").replaceChildren(...worded(reply.message));
    // A wrong attempt stays, to be mended.
    if (reply.posed) $("#typed").value = "";
    if (action === "attempt") $("#typed").select();
    this.#take(reply, action === "attempt" ? args[0] : "");
  }

  /** A solution stays on show until the student turns to the next problem. */
  #take(reply, typed = "") {
    const sitting = this.#sitting;
    const waits = reply.starts_problem && Boolean(reply.solution);
    const isFresh = reply.starts_problem && !waits;
    if (isFresh) sitting.turns = [];
    sitting.turns.push({ ...reply, typed, posed: waits ? "" : reply.posed });
    sitting.next = waits ? { ...reply, told: "", solution: "" } : null;
    if (!waits) sitting.at = reply;
    store(`practice ${sitting.name}`, sitting);
    this.#show(isFresh);
  }

  #show(isFresh) {
    const { turns, at, next } = this.#sitting;
    if (isFresh) $("#turns").replaceChildren();
    $("#turns").append(...turns.slice($("#turns").children.length).map(turn));
    $("#trouble").replaceChildren(at ? "" : "The first question comes as soon as Python has loaded.");
    $("#attempt").hidden = !at || Boolean(next);
    $("#go-on").hidden = !next;
    if (!at) return;
    $("#go-on").textContent = next?.label === at.label && next.varies ? "Try a new variant" : "Next problem";
    $("#again").hidden = !at.varies;
    $("#variant-number").textContent = at.varies ? `Variant ${at.variant}` : "";
    $("#problem").value = at.label;
    // On a phone, the keyboard would cover a new question. And arrows in the list of problems must go on working.
    const isTyping = matchMedia("(pointer: fine)").matches && document.activeElement !== $("#problem");
    if (next || isTyping) $(next ? "#go-on" : "#typed").focus({ preventScroll: true });
    $(next ? "#go-on" : "#attempt").scrollIntoView({ block: "nearest" });
    $("#turns").lastChild.scrollIntoView({ block: "nearest" });
  }
}

function problemCount({ problems }) {
  return problems.length > 1 ? `${problems.length} problems` : "1 problem";
}

/** The HTML is the renderer's, which keeps all text as text. After a right answer, the solution is folded away. */
function turn({ typed, told, solution, is_accepted, posed }) {
  const marked = (innerHTML) => innerHTML && element("div", { innerHTML });
  return element(
    "div",
    {},
    typed && element("p", { className: "typed" }, typed),
    marked(told),
    solution && element("details", { open: !is_accepted }, element("summary", {}, "The solution"), marked(solution)),
    marked(posed),
  );
}
