// The side panel: the examples, the manual, and the user's earlier work.
import { coloured, compact } from "./colours.js";
import { $, $$, button, choice, element, fromBase64, siteData } from "./dom.js";
import { allDrafts, discard, draftWith, titleOf } from "./drafts.js";

export class Library {
  #workspace;
  #start;
  #opener = null;
  #search = element("input", { type: "search", placeholder: "Search the manual", ariaLabel: "Search the manual" });

  /** `start(draft)` shows a draft in the workspace. */
  constructor(workspace, start) {
    this.#workspace = workspace;
    this.#start = start;
    for (const opener of $$("[data-shelf]")) {
      opener.onclick = () => (opener === this.#opener ? this.close() : this.#open(opener));
    }
    $("#library-close").onclick = () => this.close();
    $("#library-back").onclick = () => this.#open(this.#opener);
  }

  get isOpen() {
    return this.#opener !== null;
  }

  close() {
    this.#opener?.focus();
    this.#setOpener(null);
  }

  #setOpener(opener) {
    this.#opener = opener;
    $("#library").hidden = !opener;
    for (const other of $$("[data-shelf]")) other.ariaExpanded = other === opener;
  }

  async #open(opener) {
    const shelves = { examples: () => this.#examples(), manual: () => this.#manual(), work: () => this.#work() };
    const contents = await shelves[opener.dataset.shelf]();
    this.#setOpener(opener);
    this.#show(opener.textContent, contents);
  }

  #show(title, contents, canGoBack = false) {
    $("#library-title").textContent = title;
    $("#library-back").hidden = !canGoBack;
    $("#library-body").replaceChildren(...contents);
    $("#library-body").scrollTop = 0;
    $("#library-title").focus();
  }

  async #take(draft, staysOpen = false) {
    if (!staysOpen) this.close();
    await this.#start(draft);
    // On a phone, the keyboard would cover the answer.
    if (!staysOpen && matchMedia("(pointer: fine)").matches) this.#workspace.editor.focus();
  }

  async #examples() {
    const open = async ({ name, text, files }) => {
      await this.#take(draftWith(compact(text), name));
      for (const [file, contents] of Object.entries(files)) this.#workspace.shelf.add(file, fromBase64(contents));
    };
    return (await siteData("examples")).map((example) => {
      const [title, rest] = example.summary.split(/[:,] (.*)/);
      return choice(title, rest, () => open(example));
    });
  }

  async #manual() {
    const pages = await siteData("manual");
    const list = element("div");
    this.#search.oninput = () => {
      const wanted = this.#search.value.trim().toLowerCase();
      const has = (text) => text.toLowerCase().includes(wanted);
      const found = pages.filter((page) => has(page.title) || has(page.html.replace(/<[^>]*>/g, "")));
      found.sort((a, b) => has(b.title) - has(a.title));
      const shelves = [...new Set(found.map((page) => page.shelf))].flatMap((shelf) => [
        element("h3", {}, shelf),
        element(
          "div",
          { className: shelf.toLowerCase() },
          ...found
            .filter((page) => page.shelf === shelf)
            .map((page) => choice(page.title, page.summary, () => this.#read(page.id))),
        ),
      ]);
      list.replaceChildren(
        ...(found.length ? shelves : [element("p", { className: "hint" }, "Nothing has those words.")]),
      );
    };
    this.#search.oninput();
    return [this.#search, list];
  }

  async #read(id) {
    const { html } = (await siteData("manual")).find((page) => page.id === id);
    const article = element("article", { innerHTML: html });
    const heading = article.removeChild(article.querySelector("h1"));
    for (const link of article.querySelectorAll("[data-page]")) {
      link.onclick = (event) => {
        event.preventDefault();
        this.#read(link.dataset.page);
      };
    }
    for (const code of article.querySelectorAll("code.language-prob")) {
      const text = compact(code.textContent);
      // The manual stays open where it covers nothing.
      const tryIt = () => this.#take(draftWith(text), getComputedStyle($("#library")).position === "static");
      code.replaceChildren(...coloured(text.trimEnd()));
      code.parentNode.after(button("Try it", tryIt, { className: "try" }));
    }
    this.#show(heading.textContent, [article], true);
  }

  #work() {
    const row = (draft) => {
      const title = titleOf(draft);
      const remove = () => {
        if (!confirm(`Delete “${title}”?`)) return;
        discard(draft);
        this.#open(this.#opener);
      };
      const when = new Date(draft.time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
      const open = choice(title, when, () => this.#take(draft));
      return element("div", { className: "draft" }, open, button("Delete", remove, { ariaLabel: `Delete ${title}` }));
    };
    const drafts = allDrafts().filter(({ text }) => text.trim());
    return [
      element("p", { className: "hint" }, "All that you type is kept here, in this browser only."),
      ...drafts.map(row),
    ];
  }
}
