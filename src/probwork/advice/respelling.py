"""A line in the spelling of a book, a spreadsheet or plain English, put into ours. It is offered and never assumed."""

import re
from collections.abc import Callable
from functools import cache

from probwork.base.errors import ProbworkError
from probwork.base.faults import own_faults
from probwork.model.model import EVENT, Model, Origin
from probwork.model.resolving import extend, resolve_question
from probwork.model.resolving.calls import our_name_for
from probwork.syntax import parse, tree
from probwork.syntax.words import fold

# A longer line is a word problem, and would make the patterns slow.
_LONGEST = 120
_PIECES = {
    "NUM": r"-?[\d./]*\d%?",
    "NAME": r"[^\W\d]\w*",
    "EVENT": r"[\w$]+",
    "RELATION": r"(?:mutually )?(independent|exclusive|disjoint)(?: events)?",
    "OF": r"(?: of| for)?",
    "TRUE": r"(?:true|1)",
    "FALSE": r"(?:false|0)",
}
# Each rule works on what those above it have left. `@` is the model's one random number, and `$1` and `$2`
# are its two events.
_RULES: dict[str, str | Callable[[re.Match[str]], str]] = {
    # What surrounds a question.
    r"^(?:\(?(?:[a-h]|[iv]+|\d+)\)|q?\d+[.:]) +|^= *|^ask +(?!least|greatest)": "",
    r"^(?:what(?: is|'s|s)|find|calculate|compute|determine|evaluate|work out|print|let)\b *": "",
    r"^the (?=probability|chance|mean|average|expect|variance|standard|median|mode|sum|square)": "",
    r" *=? *\?$| *=$| (?:as|to|in)(?: an?)? (?:decimal|fraction)s?$": "",
    r"^(?:if|given(?: that)?|suppose) (P\(.*\d%?),? (?:find|what is|calculate) (.+?)\.?$": (
        lambda m: re.sub(r"(?<=[\d%]),?(?: and)? (?=P\()", "; ", m[1]) + f"; ask {m[2]}"
    ),
    # Events.
    r"^(?:they are )?RELATION$": r"$1 and $2 \1",
    r"\(neither\)": "(neither $1 nor $2)",
    r"\(both\)": "($1 and $2)",
    r"\((?:exactly|only) one\)": "(count($1, $2) = 1)",
    r"^P\((\w+)\) (and|or) P\((\w+)\)$": r"P(\1 \2 \3)",
    r"^P\(([\w ]+) if ([\w ]+)\)": r"P(\1 | \2)",
    r"^is (\w+) independent of (\w+)$": r"ask independent(\1, \2)",
    r"^(are )?(?:events )?(EVENT)(?:,| and) (EVENT) (?:are )?RELATION$": (
        lambda m: f"{'ask ' if m[1] else ''}{m[4].replace('disjoint', 'exclusive')}({m[2]}, {m[3]})"
    ),
    r"^(\w+) is independent of (\w+)$": r"independent(\1, \2)",
    r"^(?:probability|chance|prob) (?:of|that) ([^=]+?)(?: (?:is|=) (NUM))?$": (
        lambda m: f"P({m[1]}) = {m[2]}" if m[2] else f"P({m[1]})"
    ),
    r"(?<=\w) *\\ *(?=\w)": " but not ",
    r"\b(?:doesn't|does not|don't|didn't|isn't|won't) ": "not ",
    r"\b(\w+) complement\b|\bcomplement of (\w+)": r"not \1\2",
    r"(?<=\w) union (?=\w)": " or ",
    r"(?<=\w) intersect(?:ion)? (?=\w)": " and ",
    r"\bgiven that\b": "given",
    # Comparisons.
    r"\bno more than\b": "at most",
    r"\bno (?:less|fewer) than\b": "at least",
    r"(\(| or | and )(at least|at most|(?:more|greater|less|fewer) than|exactly) (?=\d)": r"\1@ \2 ",
    r"\((\w) *= *(NUM(?:, *NUM)+)\)": r"(\1 in {\2})",
    r"\((NUM) or (more|fewer|less)\)": lambda m: f"(@ {'>=' if m[2] == 'more' else '<='} {m[1]})",
    r"(?: is)? at least (?=\d)| *=> *(?=\d)": " >= ",
    r"(?: is)? at most (?=\d)| *=< *(?=\d)": " <= ",
    r"(?: is)? (?:more|greater) than (?=\d)": " > ",
    r"(?: is)? (?:less|fewer) than (?=\d)": " < ",
    r"(?: is)? (?:exactly|equals|equal to) (?=\d)": " = ",
    # Dice and coins.
    r"\btwo dice\b": "2 dice",
    r"\((?:sum of )?(\d+) dice(?= *[=<>])": r"(\1d6",
    r"\(dice(?= *[=<>])": "(die",
    r"\((?:rolling|throwing|roll) an? ([1-6])\)": r"(die = \1)",
    # Measures and pictures.
    r"^(?:mean|average|expected value|expectation|mu$|μ$)OF\b": "E of",
    r"^varianceOF\b": "Var of",
    r"^(?:standard deviation|std|sd|sigma$|σ$)OF\b": "SD of",
    r"^(?:table|distribution|pmf|pdf)OF\b": "dist of",
    r"^(E|Var|SD|dist|median|mode)(?: of)?$": r"\1(@)",
    r"^(mean|E|Var|SD|median|mode)(?: of)? ?\(?(NUM(?:,? +NUM|,NUM)+)\)?$": (
        lambda m: f"{'mean' if m[1] == 'E' else m[1]}([{', '.join(re.split('[, ]+', m[2]))}])"
    ),
    r"^(E|Var|SD|dist|median|mode) of (?=[^(\[])(.+)$": r"\1(\2)",
    r"^(\d+)(?:st|nd|rd|th) percentile$": r"quantile(@, \1%)",
    r"^z[ -]?score(?: of| for)? (NUM)$": r"(\1 - E(@)) / SD(@)",
    r"^(?:draw|show|plot|make)? ?(?:an? |the )?(venn|tree)(?: diagram)?$": r"show \1",
    r"^(?:draw|graph|plot|histogram)(?: of)?(?: (\w))?$": lambda m: f"plot dist({m[1] or '@'})",
    # Distributions.
    r"^(\w) (?:is|follows|has|-)(?: an?)? (NAME ?\(.*\))(?: distribution)?$": r"\1 ~ \2",
    r"^(\w *~ *NAME) (?:with )?((?:\w+ *= *)?NUM(?:[, ]+(?:and )?(?:\w+ *= *)?NUM)*)$": (
        lambda m: f"{m[1]}({re.sub(r'(?<=[0-9%])[, ]+(?:and )?', ', ', m[2])})"
    ),
    r"^f\((\w)\) *= *(.+?),? (?:for|if|where|on) (NUM) *(?:<=?|≤) *\1 *(?:<=?|≤) *(NUM)$": (
        lambda m: f"{m[1].upper()} ~ density({m[2]}, {m[1]}, {m[3]}, {m[4]})"
    ),
    r"^(P\((\w) *= *(\w)\) *=.+?),? for \3 *= *(NUM(?:, *NUM)+)$": r"\2 in {\4}; \1 for \3 in [\4]",
    r"\b([kc])(x)\b": r"\1*\2",
    # Spreadsheets, and scipy.
    r"\b(?:stats\.)?(binom|poisson)\.(pmf|cdf)\(": (
        lambda m: {"pmf": "d", "cdf": "p"}[m[2].lower()] + m[1].lower().removesuffix("son") + "("
    ),
    r"\b(?:stats\.)?norm\.cdf\(": "pnorm(",
    r"\b(?:stats\.)?norm\.(?:ppf|s\.inv)\(": "qnorm(",
    r"\bnorm\.?s\.?dist\(([^,]+)(?:, *TRUE)?\)": r"pnorm(\1)",
    r"\bbinom\.?dist\(([^,]+),([^,]+),([^,]+), *(TRUE|FALSE)\)": (
        lambda m: f"P(Binomial({m[2].strip()}, {m[3].strip()}) {_up_to(m[4])} {m[1]})"
    ),
    r"\bpoisson(?:\.dist)?\(([^,]+),([^,]+), *(TRUE|FALSE)\)": (
        lambda m: f"P(Poisson({m[2].strip()}) {_up_to(m[3])} {m[1]})"
    ),
    r"\bnorm\.?dist\(([^,]+), *([^,]+), *([^,]+), *TRUE\)": r"P(Normal(\2, sd = \3) <= \1)",
    r"\bnorm\.?inv\(([^,]+), *([^,]+), *([^,]+)\)": r"quantile(Normal(\2, sd = \3), \1)",
    # Arithmetic.
    r"(?<=\d) percent\b": "%",
    r"\b(\w+) (?:choose|nCr|C) (\w+)\b|\bbinomial\((\d+), *([2-9]|\d\d+)\)$": r"C(\1\3, \2\4)",
    r"\b(\w+) (?:nPr|P) (\w+)\b": r"perm(\1, \2)",
    r"(\d+) factorial\b": r"\1!",
    r"(?<=[\d)]) *(?:x|times) *(?=[\d(])|(?<=[\d%]) of (?=\d)": " * ",
    r"(?<=\d) (?:out of|over|divided by|in(?= \d+$)) (?=\d)": "/",
    r"(?<=\d) to (?=\d+$)": " : ",
    r"^(?:sqrt|square root of) (NUM)$": r"sqrt(\1)",
    r"^sum from (\w) *= *(\w+) (?:to|:) (\w+) of (.+)$": r"sum(\4 for \1 in \2..\3)",
    r"^(?:integral of|integrate) (.+?)(?: dx)? from (\S+) (?:to|:) (\S+)$": r"integral(\1, x, \2, \3)",
    r"^(?:derivative of|differentiate) (.+)$|^d/dx (.+)$": r"derivative(\1\2, x)",
    r"^(simplify|expand|factor) (.+)$": r"\1(\2)",
    r"^solve for (\w)$": r"ask \1",
    r"^solve (.+?),? for (\w)$": r"solve(\1, \2)",
    r"^solve (?=[^a-z]*([a-z])(?:[^a-z]|\1)*$)(.+)$": r"solve(\2, \1)",
}


def _up_to(is_cumulative: str) -> str:
    return "<=" if is_cumulative.casefold() in ("true", "1") else "="


@cache
def _pattern(rule: str) -> re.Pattern[str]:
    return re.compile(re.sub("|".join(_PIECES), lambda piece: _PIECES[piece[0]], rule), re.IGNORECASE)


def respelt(text: str, model: Model) -> str:
    """The line in our spelling, if that differs and the model can read it. Otherwise nothing."""
    if len(text) > _LONGEST or "@" in text or "$" in text:
        return ""
    line = text
    for name in re.findall(r"\w+(?=\()", text):
        if (ours := our_name_for(name)) and fold(name) not in model.functions:
            line = line.replace(f"{name}(", f"{ours}(")
    for rule, replacement in _RULES.items():
        line = _pattern(rule).sub(replacement, line)
    line = _with_own_names(line, model)
    return line if line != text.removeprefix("ask ") and reads(line, model) else ""


def _with_own_names(line: str, model: Model) -> str:
    """The line with the names that it leaves unsaid, where the model has only one choice of them."""
    numbers = [str(name) for name, term in model.names.items() if term.is_random and term.kind.number]
    if len(numbers) == 1:
        line = line.replace("@", numbers[0])
    events = [str(v.name) for v in model.variables(Origin.STATED) if model.domains[v] is EVENT]
    if len(events) == 2:
        for one, other in (events, events[::-1]):
            for only in (f"({one} only)", f"(only {one})"):
                line = line.replace(only, f"({one} but not {other})")
        line = line.replace("$1", events[0]).replace("$2", events[1])
    return line


def reads(text: str, model: Model) -> bool:
    """Whether each statement makes sense in the model, and asks only about what is there. Nothing is solved."""
    try:
        with own_faults():
            return _resolves(parse(text), model)
    except ProbworkError:
        return False


def _resolves(statements: list[tree.Statement], model: Model) -> bool:
    for statement in statements:
        match statement:
            case tree.FaultyQuestion() | tree.FaultyStatement() | tree.Directive():
                return False
            case tree.Ask(clauses=()):
                if resolve_question(model, statement.expression)[0].names.keys() - model.names.keys():
                    return False
            case tree.Question() | tree.Draw():
                pass
            case _:
                model = extend(model, statement)
    return bool(statements)
