// The Web Worker that runs Python. engine.js sends it one request at a time.
import { startPython } from "./python.js";

const UNREACHABLE =
  "This needs a part of the site that could not be downloaded. Connect to the network and reload the page: " +
  "it is then kept for use offline.";
const IDLE_MS = 50;
let idle;

const started = start();
started.then(
  () => postMessage({ kind: "ready" }),
  (error) => postMessage({ kind: "failed", message: error.message }),
);

async function start() {
  const python = await startPython((name) => postMessage({ kind: "downloading", name }));
  const warming = python.pyimport("probwork.frontends.web.starting").warming_up();
  return { FS: python.FS, bridge: python.pyimport("probwork.frontends.web.bridge"), warming };
}

function warmUpWhenIdle(warming) {
  clearTimeout(idle);
  idle = setTimeout(() => warming.next().done || warmUpWhenIdle(warming), IDLE_MS);
}

const handlers = {
  call({ bridge, warming }, { name, json }) {
    try {
      const emit = (json) => postMessage({ kind: "partial", json });
      postMessage({ kind: "result", json: bridge.call(name, json, emit) });
    } catch (error) {
      // Anything but an exception of Python's own leaves its memory in an unknown state.
      const kind = error.name === "PythonError" ? "error" : "crashed";
      postMessage({ kind, message: error.type === "Unreachable" ? UNREACHABLE : error.message });
    }
    warmUpWhenIdle(warming);
  },
  putFile({ FS }, { name, bytes }) {
    FS.writeFile(name, bytes);
  },
  removeFile({ FS }, { name }) {
    if (FS.analyzePath(name).exists) FS.unlink(name);
  },
};

onmessage = async ({ data }) => handlers[data.kind](await started, data);
