// Files in and out: opening, dropping, saving, exporting and printing.
import { keepEverything } from "../packs.js";
import { $, $$, download } from "./dom.js";
import { draftWith, keep, newDraft, newStamp, titleOf } from "./drafts.js";
import { ask, engine } from "./python.js";
import { notify } from "./status.js";

const MOST_MEGABYTES = 100;

/** `start(draft)` shows a draft in the workspace, by default the latest. */
export function connectFiling(workspace, start) {
  const stem = () =>
    workspace.draft.name ||
    titleOf(workspace.draft)
      .replace(/[^\p{L}\d]+/gu, " ")
      .trim() ||
    "problem";
  const save = () => download(`${stem()}.prob`, workspace.editor.text);
  const choose = () => $("#chooser").click();

  async function take(files) {
    if (files.some((file) => file.size > MOST_MEGABYTES * 1e6)) {
      throw new Error(`The page takes files of up to ${MOST_MEGABYTES} MB. The command line reads larger ones.`);
    }
    const isText = (file) => /\.prob(\.txt)?$/i.test(file.name);
    let draft;
    for (const file of files.filter(isText)) keep((draft = await readDraft(file)));
    await start(draft);
    for (const file of files.filter((file) => !isText(file))) await addData(workspace, file);
  }

  async function exportAs(suffix) {
    const { solver, job, draft } = workspace;
    const failures = solver.isCurrent ? solver.problems.map(({ result }) => result?.failure ?? null) : [];
    const { text } = await ask("export", { ...job, failures, suffix, title: draft.name });
    download(stem() + suffix, text);
  }

  const told = (error) => notify(error.message);
  $("#new").onclick = () => start(newDraft("")).then(() => workspace.editor.focus());
  $("#open").onclick = choose;
  $("#save").onclick = save;
  $("#keep-offline").onclick = keepOffline;
  $("#print").onclick = () => print();
  for (const item of $$("[data-export]")) item.onclick = () => exportAs(item.dataset.export).catch(told);
  $("#file-menu").addEventListener("click", () => $("#file-menu").hidePopover(), { capture: true });
  $("#chooser").onchange = ({ target }) => {
    take([...target.files]).catch(told);
    target.value = "";
  };
  onDrop((files) => take(files).catch(told));
  addEventListener("keydown", (event) => {
    const action = (event.ctrlKey || event.metaKey) && !event.altKey && { s: save, o: choose }[event.key];
    if (!action || $("#solve").hidden) return;
    event.preventDefault();
    action();
  });
}

async function keepOffline() {
  notify("Downloading…");
  const failure = "That could not be kept. It needs the network, an https address, and room on this device.";
  notify((await keepEverything()) ? "Everything now works offline." : failure);
}

/** Python reads it, since it may have been saved in any encoding. */
async function readDraft(file) {
  const stamp = newStamp();
  engine.putFile(stamp, await file.arrayBuffer());
  const { text, notes } = await ask("read", { stamp, name: file.name }).finally(() => engine.removeFile(stamp));
  notes.forEach(notify);
  return draftWith(text, file.name.replace(/\.prob(\.txt)?$/i, ""));
}

/** Add a table or a network, with the line that reads it if the text has none. */
async function addData({ shelf, editor }, file) {
  // A name goes between quotes.
  const name = file.name.normalize().replace(/["“”„\\]/g, "'");
  shelf.add(name, await file.arrayBuffer());
  if (editor.text.includes(name)) return notify(`Added \`${name}\`.`);
  const line = `${/\.bif(\.gz)?$/i.test(name) ? "network" : "data"}("${name}")\nshow facts\n`;
  const gap = editor.text.endsWith("\n") ? "\n" : "\n\n";
  editor.append(editor.text.trim() ? `${gap}problem: ${name}\n${line}` : line);
}

function onDrop(take) {
  const mark = (isOver) => document.body.classList.toggle("dropping", isOver);
  addEventListener("dragover", (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    mark(true);
  });
  addEventListener("dragleave", (event) => event.relatedTarget || mark(false));
  addEventListener("drop", (event) => {
    mark(false);
    if (!event.dataTransfer.files.length) return;
    event.preventDefault();
    take([...event.dataTransfer.files]);
  });
}
