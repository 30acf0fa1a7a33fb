// Colours for the language. They are a guess from a line's looks, as they must not wait for Python's parser.
import { highlightCode, StreamLanguage, syntaxHighlighting, Tag, tagHighlighter } from "../vendor/libraries.js";
import { element, siteData } from "./dom.js";

const { statementWords, keywords } = await siteData("language");

const STYLES = ["heading", "keyword", "call", "numeral", "quoted", "remark", "prose", "tex", "marks"];
const tags = Object.fromEntries(STYLES.map((style) => [style, Tag.define()]));
const highlighter = tagHighlighter(STYLES.map((style) => ({ tag: tags[style], class: `is-${style}` })));

const HEADING = /^(title\s*:.*|problem\b(?!\s*[(=~])[^;#]*|part\s+\(?[\w.]+\)?\s*(:[^;#]*|(?=$|[;#])))/i;
const WORD = /^[\p{L}_][\p{L}\p{M}\d_]*/u;
const PLAIN_TOKENS = [
  [/^(#|\/\/).*/, "remark"],
  [/^["“„][^"“”]*["”“]?/, "quoted"],
  [/^\[\s*([\d./]+\s*(marks?|points?)|within\s)[^\]]*\]/i, "marks"],
  [/^\.\./, null],
  [/^(\d+[dCP]\d+\b|(\d+(\.\d+)?|\.\d+)(e[-+]?\d+)?%?)/, "numeral"],
];
const PROSE_TOKENS = [
  [/^\$[^\s$]([^$]*[^\s$\\])?\$(?!\d)/, "tex"],
  [/^\{[^{}]*\}/, "call"],
  [/^(\\.|.)[^$\\{]*/, "prose"],
];

function token(stream, state) {
  if (stream.sol()) Object.assign(state, { isFirst: true, isProse: /^\s*>/.test(stream.string) });
  if (stream.eatSpace()) return null;
  const { isFirst } = state;
  state.isFirst = stream.peek() === ";";
  if (isFirst && !state.isProse && stream.match(HEADING)) return "heading";
  const found = (state.isProse ? PROSE_TOKENS : PLAIN_TOKENS).find(([pattern]) => stream.match(pattern));
  if (found) return found[1];
  const word = stream.match(WORD)?.[0].toLowerCase();
  if (!word) stream.next();
  else if (keywords.includes(word) || (isFirst && statementWords.includes(word))) return "keyword";
  return word && stream.peek() === "(" ? "call" : null;
}

const language = StreamLanguage.define({
  token,
  startState: () => ({ isFirst: true, isProse: false }),
  tokenTable: tags,
  languageData: { commentTokens: { line: "#" }, closeBrackets: { brackets: ["(", "[", "{", '"'] } },
});

export const colours = [language, syntaxHighlighting(highlighter)];

/** A program without the spaces that line its comments up, which only a wide screen has room for. */
export const compact = (text) => text.replace(/(\S) {3,}#/g, "$1  #");

/** A program as coloured text, for outside the editor. */
export function coloured(text) {
  const pieces = [];
  const put = (piece, className) => pieces.push(className ? element("span", { className }, piece) : piece);
  highlightCode(text, language.parser.parse(text), highlighter, put, () => put("\n"));
  return pieces;
}
