// Small helpers for the document.

export const $ = (selector) => document.querySelector(selector);
export const $$ = (selector) => [...document.querySelectorAll(selector)];

/** A new element. A child that is a string stays text, and one that is false or empty is left out. */
export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

export const button = (label, onclick, properties = {}) =>
  element("button", { type: "button", onclick, ...properties }, label);

/** A choice in a list, with a line about it. */
export const choice = (title, summary, onclick) =>
  element("button", { className: "choice", onclick }, element("b", {}, title), summary && element("span", {}, summary));

/** A message as text and elements: what it puts in backticks is something to type. */
export const worded = (message) =>
  message.split(/`([^`]+)`/).map((run, place) => (place % 2 ? element("code", {}, run) : run));

const fetched = new Map();

/** One of the files that the build wrote for the page. */
export async function siteData(name) {
  if (!fetched.has(name)) fetched.set(name, await (await fetch(`data/${name}.json`)).json());
  return fetched.get(name);
}

export const fromBase64 = (text) => Uint8Array.from(atob(text), (character) => character.charCodeAt(0));

export function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
