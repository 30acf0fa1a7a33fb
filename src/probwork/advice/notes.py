"""What to tell someone whose question may not be the one that was meant."""

import re
from collections.abc import Iterator

from probwork import exact
from probwork.advice.examples import EXAMPLES, nearest, offer
from probwork.answers import Answer, Status
from probwork.model.model import EVENT, Model, Origin
from probwork.model.resolving import resolve_question
from probwork.model.terms import Variable
from probwork.model.values import spell
from probwork.syntax import tree
from probwork.syntax.words import PROBABILITY, fold

_AT_A_VALUE = re.compile(r"P\((\w+) ?= ?(\w+)\) ?=")
_TWO_TRIALS = "P(red1) = 2/5; P(red2 | red1) = 1/3\nask P(red1 and red2)"


def noted(answer: Answer, question: tree.Ask, model: Model) -> Answer:
    if answer.status is Status.RANGE and not question.clauses:
        answer = _saying_what_is_undefined(answer, question.expression, model)
        answer = answer if answer.notes else answer.but(notes=tuple(_values_never_listed(model))[:1])
    notes = (
        *_named_twice(question),
        *_natural_logarithm(question.expression, model),
        *_lone_unknown(question, answer, model),
    )
    return answer.but(notes=(*answer.notes, *notes[:1])) if notes else answer


def _named_twice(question: tree.Ask) -> Iterator[str]:
    for call in question.walk():
        if not (isinstance(call, tree.Call) and call.function.text in PROBABILITY and call.arguments):
            continue
        first = call.arguments[0]
        events = (*(first.operands if isinstance(first, tree.Logic) else [first]), *call.arguments[1:])
        texts = [fold(event.span.text) for event in events]
        for text in dict.fromkeys(text for text in texts if texts.count(text) > 1):
            yield (
                f"`{text}` is one event, however often it is named. "
                f"Two trials need two names, as in:{offer(_TWO_TRIALS)}"
            )


def _values_never_listed(model: Model) -> Iterator[str]:
    """A book's table or formula for P(X = x) is understood to cover every value, and a fact is not."""
    for fact in (fact for fact in model.facts if fact.term.unknowns):
        if not (found := _AT_A_VALUE.match(fact.span.text)):
            continue
        name, value = found.groups()
        domains = [model.domains[v] for v in model.variables(Origin.STATED) if v.name == name]
        if not domains or domains[0].complete:
            continue
        if value in model.unknowns:
            line = f"{name} in 1..4; {fact.span.text} for {value} in 1..4"
            yield f"The {value} above is one unknown number. For each {value} from 1 to 4, say, write:{offer(line)}"
        else:
            values = ", ".join(map(spell, domains[0].values))
            yield f"If {name} takes no other values, add:{offer(f'{name} in {{{values}}}')}"


def _lone_unknown(question: tree.Ask, answer: Answer, model: Model) -> Iterator[str]:
    name = question.expression
    is_new = isinstance(name, tree.Name) and fold(name.text) not in {*model.names, *model.unknowns}
    if (
        is_new
        and answer.status is Status.EXACT
        and exact.is_number(answer.value)
        and exact.has_unknowns(answer.value)
    ):
        yield f"`{name.span.text}` is not defined, so it is an unknown. {_meant(name.span.text, [], model)}".strip()


def _natural_logarithm(question: tree.Node, model: Model) -> Iterator[str]:
    """On a pocket calculator `log` has base 10. In a quotient of two, the base makes no difference."""

    def is_log(node: tree.Node) -> bool:
        return isinstance(node, tree.Call) and fold(node.function.text) == "log" and len(node.arguments) == 1

    nodes = [] if "log" in model.functions else list(question.walk())
    quotients = (n for n in nodes if isinstance(n, tree.Binary) and n.sign == "/")
    paired = [side for n in quotients if is_log(n.left) and is_log(n.right) for side in (n.left, n.right)]
    for node in nodes:
        if isinstance(node, tree.Call) and is_log(node) and node not in paired:
            number = node.arguments[0]
            if not any(isinstance(part, tree.Name) for part in number.walk()):
                yield f"`log` is the natural logarithm. For base 10, write `log({number.span.text}, 10)`."


def _saying_what_is_undefined(answer: Answer, question: tree.Node, model: Model) -> Answer:
    """Bounds on something that only the question names need no working, unless the facts narrow them."""
    if not any(isinstance(node, tree.Call) and node.function.text in PROBABILITY for node in question.walk()):
        return answer
    asked, _ = resolve_question(model, question)
    new = [variable for variable in asked.variables(Origin.STATED) if variable.name not in model.names]
    numbers = [variable for variable in new if asked.domains[variable] is not EVENT]
    mend = _meant(question.span.text, new, model) if new else ""
    if not (mend or numbers or (new and (model.program or (answer.low, answer.high) == (0, 1)))):
        return answer
    notes = () if mend else tuple(note for note in answer.notes if not note.startswith("Nothing above"))
    if not (mend or notes):
        mend = (
            _define_variable(numbers[0], model)
            if numbers
            else _define_event(new[0], question.span.text, model)
        )
    return answer.but(
        undefined=tuple(str(variable.name) for variable in new),
        steps=(),
        notes=notes or (mend,),
    )


def _meant(text: str, new: list[Variable], model: Model) -> str:
    """The question with the names that the model has, if they differ only in case or are spelt as English."""
    from probwork.advice.respelling import reads, respelt

    line = text
    known = {name.casefold(): str(name) for name, term in model.names.items() if term.is_random}
    for name in (variable.name for variable in new if variable.name.casefold() in known):
        line = re.sub(rf"\b{re.escape(name)}\b(?!\()", known[name.casefold()], line)
    line = line if line != text and reads(line, model) else respelt(line, model)
    return line and f"Did you mean this?{offer(line)}"


def _define_variable(variable: Variable, model: Model) -> str:
    name = variable.name
    if name in ("Z", "z"):
        return f"For the standard normal, first write:{offer(f'{name} ~ Normal(0, sd = 1)')}"
    if {"n", "p"} <= model.names.keys():
        return f"If it is binomial, first write:{offer(f'{name} ~ Binomial(n, p)')}"
    if {"mean", "sd"} <= model.names.keys():
        return f"If it is normal, first write:{offer(f'{name} ~ Normal(mean, sd = sd)')}"
    example = EXAMPLES["density"] if model.functions else nearest(name) or EXAMPLES["binomial"]
    return f"Define it first with `~`, as in:{example}"


def _define_event(event: Variable, text: str, model: Model) -> str:
    stating = f"A name means only what is stated of it, as by `P({event.name}) = 1/2`."
    if model.program:
        return (
            f"Nothing above says anything of `{event.name}`. Write it with the results' names, as in `x > 3`."
        )
    example = nearest(text)
    return (
        f"{stating} To have it worked out, describe the experiment, as in:{example}" if example else stating
    )
