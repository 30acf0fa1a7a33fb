"""Turning the place where the parser stopped into an error with its likely mend."""

from probwork.base.errors import ProbworkError
from probwork.syntax.clauses import unclosed_brackets
from probwork.syntax.tokens import CLOSERS, OPENERS, OPERAND_ENDS, Token, at_top_level, type_at

_BRACKETS = {"LPAR": ")", "LSQB": "]", "LBRACE": "}"}
_RESERVED = {
    "AND",
    "OR",
    "NOT",
    "NEITHER",
    "NOR",
    "IMPLIES",
    "GIVEN",
    "IF",
    "THEN",
    "ELSE",
    "FOR",
    "IN",
    "IS",
}
_RESERVED |= {"MOD", "WHERE"}
_STRAYS = {
    '"': "Close the quotes on the same line.",
    "“": "Close the quotes on the same line.",
    "%": "`%` goes straight after a number. For a remainder, write `mod`.",
    "$": "Leave out the currency sign.",
    "£": "Leave out the currency sign.",
    "€": "Leave out the currency sign.",
    "?": "To ask a question, write `ask P(A)`.",
    "\\": "For the part of A outside B, write `A but not B`.",
    ".": "A decimal point needs a digit after it, and a name with a full stop goes in quotes.",
}
_MISPLACED = {
    "END": "There is no block for this `end` to close.",
    "UNTIL": "`until` closes a block that starts with `repeat` alone on a line.",
    "ELSE_BLOCK": "Keep `if … then … else …` on one line, or put brackets around it.",
    "TILDE": "Only a name can stand before `~`, as in `x ~ die`.",
    "ABOUT": "Numbers are exact here: write `=`. To judge a rounded value, start the line with `check`.",
    "SEMICOLON": "Inside brackets, part the items with commas.",
    "PRIME": 'Text goes in double quotes: "like this".',
    "NUMBER": "Put a sign such as `*` or `+` before it.",
}


def syntax_error(tokens: list[Token], place: int, expected: set[str]) -> ProbworkError:
    """The error for a statement whose token at `place` cannot come there. Past the last, it is cut short."""
    if place < len(tokens) and tokens[place].type == "STRAY":
        stray = tokens[place]
        mend = _STRAYS.get(stray.text, 'Remove it, or put the whole name in quotes: "like this".')
        return ProbworkError(f"`{stray.text}` has no meaning here.", stray.span, mend)
    if fault := _bracket_fault(tokens):
        return fault
    before = tokens[place - 1]
    if place == len(tokens) or tokens[place].type == "BREAK":
        return ProbworkError(
            f"The statement stops short after `{before.text}`.", before.span, _wanted(expected)
        )
    token = tokens[place + 1] if tokens[place].type == "IMPLIED" else tokens[place]
    where = f"after `{before.text}`" if place and before.text.strip() else "at the start of a statement"
    return ProbworkError(f"`{token.text}` cannot come {where}.", token.span, _mend(tokens, place, expected))


def _bracket_fault(tokens: list[Token]) -> ProbworkError | None:
    stack: list[Token] = []
    for token in tokens:
        if token.type in OPENERS:
            stack.append(token)
        elif token.type in CLOSERS and not stack:
            return ProbworkError(f"This `{token.text}` closes nothing.", token.span, "Remove it, or open it.")
        elif token.type in CLOSERS and OPENERS[(opener := stack.pop()).type] != token.type:
            mend = f"Write `{_BRACKETS[opener.type]}`."
            return ProbworkError(f"`{token.text}` cannot close `{opener.text}`.", token.span, mend)
    for place in unclosed_brackets(tokens):
        opener = tokens[place]
        signs = [tokens[at] for at in at_top_level(tokens, place + 1) if tokens[at].is_equals]
        where = " It probably goes before the `=`." if signs and opener.type == "LPAR" else ""
        mend = f"Add the missing `{_BRACKETS[opener.type]}`.{where}"
        return ProbworkError(f"This `{opener.text}` is never closed.", opener.span, mend)
    return None


def _wanted(expected: set[str]) -> str:
    for type, phrase in (("NUMBER", "a number or a name"), ("NAME", "a name"), ("THEN", "`then`")):
        if type in expected:
            return f"Add {phrase} there."
    if "ELSE" in expected:
        return "Add `else` and the value for the other case."
    return "Add `where` and a condition." if "WHERE" in expected else "Finish it."


def _mend(tokens: list[Token], place: int, expected: set[str]) -> str:
    token, before = tokens[place], tokens[place - 1]
    if (
        before.type in ("PLUS", "MINUS")
        and token.type in ("BAR", "GIVEN", "RPAR", "COMMA")
        and not _follows_number(tokens, place - 1)
    ):
        return 'A name with a sign in it goes in quotes: "T+". For its opposite, write not "T+".'
    if token.type in ("BAR", "GIVEN"):
        return _bar_mend(token, follows_operand=place > 0 and before.type in OPERAND_ENDS)
    if token.type == "NUMBER" and before.text.endswith("%"):
        return _STRAYS["%"]
    if token.type == "COMPARE" and before.is_equals and token.text in "<>":
        return f"The sign is `{token.text}=`."
    if token.type == "COMMA" and tokens[0].type == "VARY":
        return "Vary one name on each line, with its values in brackets: `vary n in [2, 3, 5]`."
    if token.type == "COMMA" and any(other.type == "TILDE" for other in tokens):
        return "Define one name at a time: `x ~ die; y ~ die`."
    if place == 0 and token.type in ("TIMES", "SLASH", "POWER"):
        return f"Add a number before it. At the prompt, `ans {token.text} …` goes on from the last answer."
    if token.type in _MISPLACED:
        return _MISPLACED[token.type]
    if token.type in _RESERVED and token.text.isalpha():
        return f'`{token.text}` is a reserved word. A name that holds it goes in quotes: "like this".'
    if "NUMBER" in expected:
        return "Add a number or a name before it, or remove a sign."
    return "Put each statement on a line of its own, or part them with `;`."


def _follows_number(tokens: list[Token], place: int) -> bool:
    return type_at(tokens, place - 1) in ("NUMBER", "RPAR")


def _bar_mend(token: Token, follows_operand: bool) -> str:
    if follows_operand or token.type == "GIVEN":
        return "A condition goes inside the brackets, once: `P(A | B and C)`."
    return "For an absolute value, write `abs(x1 - x2)`. For either of two events, write `A or B`."
