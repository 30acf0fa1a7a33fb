// The runtime's gzipped packs: downloading them, keeping them for use offline, and unpacking them.
import runtime from "./runtime.js";

const SITE = new URL(".", import.meta.url);
const BLOCK = 512;

const address = (name) => new URL(runtime.paths[name], SITE);

// The service worker reads the same cache. There is none on plain HTTP, and a full one only costs offline use.
const cache = globalThis.caches?.open(`probwork ${SITE}`).catch(() => undefined);
const keep = async (name, response) => (await cache)?.put(address(name), response).catch(() => {});

/** Download the packages that would otherwise wait until they are needed. It says whether all are now kept. */
export async function keepEverything() {
  const store = await cache;
  const keepPack = async (url) => (await store.match(url)) ?? store.add(url);
  const outcomes = await Promise.allSettled(runtime.onDemand.map(address).map(keepPack));
  return outcomes.every(({ status }) => status === "fulfilled");
}

async function download(name) {
  const kept = await (await cache)?.match(address(name));
  if (kept) return kept;
  const response = await fetch(address(name));
  if (!response.ok) throw new Error(`${runtime.paths[name]} is missing from the site`);
  keep(name, response.clone());
  return response;
}

/** A response with a pack's contents. */
export async function unzipped(name) {
  const contents = (await download(name)).body.pipeThrough(new DecompressionStream("gzip"));
  return new Response(contents, { headers: { "Content-Type": "application/wasm" } });
}

/** A pack, still gzipped, or null. Python's import cannot await, and a worker may block. */
export function downloadNow(name) {
  const request = new XMLHttpRequest();
  request.open("GET", address(name), false);
  request.responseType = "arraybuffer";
  try {
    request.send();
  } catch {
    return null;
  }
  if (request.status !== 200) return null;
  keep(name, new Response(request.response));
  return new Uint8Array(request.response);
}

/** The files of a tar archive, as [path, bytes]. Python's own tarfile would add a second to the start. */
export function* untarred(bytes) {
  const decoder = new TextDecoder();
  for (let start = 0; bytes[start]; ) {
    const field = (from, length) => decoder.decode(bytes.subarray(start + from, start + from + length)).split("\0")[0];
    const size = parseInt(field(124, 12), 8);
    yield [[field(345, 155), field(0, 100)].filter(Boolean).join("/"), bytes.subarray(start + BLOCK, start + BLOCK + size)];
    start += BLOCK * (1 + Math.ceil(size / BLOCK));
  }
}
