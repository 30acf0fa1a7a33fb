// Starts the page, and shows what the address names.
import { isWorking } from "./python.js";
import { addressed } from "./address.js";
import { $ } from "./dom.js";
import { allDrafts, draftWith, newDraft } from "./drafts.js";
import { connectFiling } from "./filing.js";
import { Library } from "./library.js";
import { PracticeView } from "./practice.js";
import { notify } from "./status.js";
import { Workspace } from "./workspace.js";

const WELCOME = `# A test for a rare disease
# Change a number, and the answer follows.

P(disease) = 1%
P(positive | disease) = 90%
P(positive | no disease) = 5%

ask P(disease | positive)
show tree
`;

const workspace = new Workspace();
const library = new Library(workspace, start);
const practice = new PracticeView();
connectFiling(workspace, start);

function showView(name) {
  for (const view of ["solve", "practice"]) {
    $(`#${view}`).hidden = view !== name;
    $(`#to-${view}`).ariaPressed = view === name;
  }
}

const latestDraft = () => workspace.draft ?? allDrafts()[0] ?? newDraft(WELCOME);

/** Show a draft, so that Back returns to what was there before. */
async function start(draft = latestDraft()) {
  if (draft.id === workspace.draft?.id && !$("#solve").hidden) return;
  workspace.writeAddress();
  history.pushState(null, "");
  showView("solve");
  await (draft.id === workspace.draft?.id ? workspace.writeAddress() : workspace.open(draft));
}

/** After a reload or Back, the history names the draft, which is newer than the address. A link has only its text. */
function follow() {
  if (addressed("practice") !== null) {
    showView("practice");
    return practice.open(addressed("practice"));
  }
  const [drafts, text] = [allDrafts(), addressed("text")];
  const known = drafts.find(({ id }) => id === history.state?.id);
  const draft = known ?? (text === null ? latestDraft() : draftWith(text));
  if (!history.state && !draft.time && drafts.length) notify("What you typed before is under My work.");
  showView("solve");
  workspace.open(draft);
}

$("#to-solve").onclick = () => start();
$("#to-practice").onclick = () => {
  const wasSolving = $("#practice").hidden;
  workspace.writeAddress();
  showView("practice");
  practice.go(wasSolving ? undefined : "");
};
$("#share").onclick = async () => {
  workspace.writeAddress();
  const files =
    !$("#solve").hidden && Object.keys(workspace.shelf.files).length ? " It holds the text, but not the files." : "";
  try {
    await navigator.clipboard.writeText(location.href);
    notify(`The link is copied.${files}`);
  } catch {
    notify(`Copy the link from the address bar.${files}`);
  }
};
$("#stop").onclick = () => workspace.solver.stop();
addEventListener("keydown", (event) => {
  if (event.key !== "Escape" || event.defaultPrevented || $("#file-menu").matches(":popover-open")) return;
  if (library.isOpen) library.close();
  else if (isWorking()) workspace.solver.stop();
});
addEventListener("popstate", follow);

follow();
if (matchMedia("(pointer: fine)").matches) workspace.editor.focus();
