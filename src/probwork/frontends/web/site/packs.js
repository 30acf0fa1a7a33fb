// The runtime's gzipped packs: downloading them, keeping them for use offline, and unpacking them.
import runtime from "./runtime.js";

const SITE = new URL(".", import.meta.url);
const BLOCK = 512;

const address = (name) => new URL(runtime.paths[name], SITE);

// The service worker reads the same cache. There is none on plain HTTP, and a full one only costs offline use.
const cache = globalThis.caches?.open(`probwork ${SITE}`).catch(() => undefined);
const kept = async (name) => (await cache)?.match(address(name));
// Only once it has been unzipped, which checks it: a pack from a half-uploaded site would else spoil every later visit.
const keep = async (name, pack) => (await cache)?.put(address(name), new Response(pack)).catch(() => {});

/** A pack's contents. */
export async function unzipped(name) {
  const stored = await kept(name);
  const response = stored ?? (await fetch(address(name)));
  if (!response.ok) throw new Error(`${runtime.paths[name]} is missing from the site`);
  const pack = await response.arrayBuffer();
  const stream = new Response(pack).body.pipeThrough(new DecompressionStream("gzip"));
  const contents = await new Response(stream).arrayBuffer().catch(() => {
    throw new Error(`${runtime.paths[name]} is damaged`);
  });
  if (!stored) await keep(name, pack);
  return new Uint8Array(contents);
}

/** The same before it returns, or else null. Python's import cannot await, and a worker may block. */
export function unzippedNow(name, gunzip) {
  try {
    const request = new XMLHttpRequest();
    request.open("GET", address(name), false);
    request.responseType = "arraybuffer";
    request.send();
    const contents = request.status === 200 ? gunzip(new Uint8Array(request.response)) : null;
    if (contents) keep(name, request.response);
    return contents;
  } catch {
    return null;
  }
}

/** Download the packages that would otherwise wait until they are needed. It says whether all are now kept. */
export async function keepEverything() {
  await Promise.allSettled(runtime.onDemand.map(unzipped));
  return (await Promise.all(runtime.onDemand.map(kept))).every(Boolean);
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
