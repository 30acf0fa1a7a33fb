// What the address says after its `#`, which a browser sends to no server.

/** The value in `#name=value`: "" for a bare `#name`, and null for any other address. */
export function addressed(name) {
  const [, key, value] = location.hash.match(/^#([^=]*)=?(.*)/) ?? [];
  if (key !== name) return null;
  // A link that was typed by hand may have a bare %, which decodeURIComponent would refuse. A + is a plus.
  return new URLSearchParams(`value=${value.replace(/[+&]/g, encodeURIComponent)}`).get("value");
}

/** Mail and chat programs cut a link at a bracket or a last full stop, so those are encoded too. */
export function hashFor(name, value) {
  const encoded = String(new URLSearchParams({ [name]: value }));
  return `#${encoded.replaceAll("+", "%20").replaceAll("*", "%2A").replace(/\.$/, "%2E")}`;
}
