"""Facts about `E(X | N)` where N's values cannot be listed. The laws of total expectation and variance use them."""

from dataclasses import dataclass, field, replace

from probwork.answers import Chain, Step, maths
from probwork.base.errors import Unsolved
from probwork.measures.conditional import conditioned, in_full, total_variance
from probwork.model.definitions import formula_for
from probwork.model.evaluate import settled
from probwork.model.kinds import NUMBER
from probwork.model.model import UNDECLARED, Fact, Model, Origin
from probwork.model.terms import TRUE, Apply, Conditioned, Const, Measure, Term, Variable, const, expectation
from probwork.model.values import Label
from probwork.steps import rules
from probwork.steps.terms import as_math, name_of


def definition_in(fact: Fact) -> tuple[Conditioned, Term] | None:
    """The two sides of a fact that gives such a variable by a formula in its condition."""
    match fact.term:
        case Measure("surely", (Apply("=", (left, right)),)):
            for variable, formula in ((left, right), (right, left)):
                is_plain = not (formula.measures or formula.has_trial)
                if isinstance(variable, Conditioned) and is_plain and _is_about(formula, variable):
                    return variable, formula
    return None


def _is_about(term: Term, variable: Conditioned) -> bool:
    """Whether the condition fixes the term."""
    return not settled(term, dict.fromkeys(variable.by, 1)).is_random


@dataclass
class Laws:
    # Each variable's formula, or a stand-in if only its moments are stated.
    stated: dict[Conditioned, Term] = field(default_factory=dict)
    _facts: dict[Conditioned, Fact] = field(default_factory=dict)

    def state(self, variable: Conditioned, formula: Term, fact: Fact) -> None:
        if variable.measure.name == "SD":
            variable = replace(variable, measure=replace(variable.measure, name="Var"))
            formula = Apply("^", (formula, const(2)), kind=NUMBER)
        if variable.measure.name not in ("P", "E", "Var") or variable.measure.given != TRUE:
            raise Unsolved(f"A fact about `{in_full(variable)}` needs a list of the values of its condition.")
        if self.stated.setdefault(variable, formula) != formula:
            raise Unsolved(f"`{in_full(variable)}` is stated twice.", mend="Keep one formula.")
        self._facts[variable] = fact

    def stand_in(self, model: Model, variable: Conditioned, fact: Fact) -> tuple[Model, Term]:
        new = Variable(Label(in_full(variable)), kind=NUMBER)
        self.state(variable, new, fact)
        origins, domains = {**model.origins, new: Origin.STATED}, {**model.domains, new: UNDECLARED}
        return replace(model, origins=origins, domains=domains), new

    def added_to(self, model: Model, asked: Term) -> Model:
        """The model with what the laws say of each variable's own mean, chance or variance."""
        facts = []
        for variable, formula in self.stated.items():
            own, (x,) = variable.measure, variable.measure.operands
            if own.name != "Var":
                rule, total = rules.TOTAL_EXPECTATION, _moment("E", formula)
                law: maths.Math = maths.chance_of(in_full(variable), name="E")
            elif mean := self.stated.get(conditioned("E", x, variable.by)):
                rule, law = rules.TOTAL_VARIANCE, maths.plus(*total_variance(x, variable.by))
                total = Apply("+", (_moment("E", formula), _moment("Var", mean)), kind=NUMBER)
            else:
                continue
            step = rule.step(Chain(tuple(dict.fromkeys((name_of(own), law, as_math(total, {}))))))
            equation = Apply("=", (own.at(None), total))
            steps = (step,) if _may_need(asked, own) else ()
            facts.append(replace(self._facts[variable], term=equation, is_partial=True, steps=steps))
        return model.with_facts(facts)

    def applied_to(self, term: Term, steps: list[Step]) -> Term:
        """The question with the formulas used for what is given one value, or multiplies X by its condition."""
        if not self.stated or not term.measures:
            return term
        if not isinstance(term, Measure):
            return term.with_parts(lambda part: self.applied_to(part, steps))
        if term.name == "Corr":
            return self.applied_to(formula_for(term), steps)
        for variable, formula in self.stated.items():
            if (found := _at_one_value(term, variable, formula)) is not None:
                steps.append(rules.STATED.step(Chain((name_of(term), as_math(found, {})))))
                return found
            if found := _with_mean_put_in(term, variable, formula):
                steps.append(rules.TOTAL_EXPECTATION.step(Chain((name_of(term), name_of(found)))))
                return found
        return term


def _may_need(asked: Term, law: Measure) -> bool:
    """A mean needs no law of variance, and a question that is plainly about something else needs neither."""
    if law.name == "Var" and {measure.name for measure in asked.measures} in ({"E"}, {"P"}):
        return False
    return not asked.measures or any(law.operands[0] in measure.walk() for measure in asked.measures)


def _moment(name: str, term: Term) -> Term:
    if not term.is_random:
        return term if name == "E" else const(0)
    return replace(expectation(term), name=name)


def _at_one_value(asked: Measure, variable: Conditioned, formula: Term) -> Term | None:
    match asked.given:
        case Apply("=", (subject, Const(value))) if (subject,) == variable.by and _is_about(
            formula, variable
        ):
            return settled(formula, {subject: value}) if asked == variable.at_values((value,)) else None
    return None


def _with_mean_put_in(asked: Measure, variable: Conditioned, formula: Term) -> Measure | None:
    """In Cov(X, h(N)) and E(X h(N)), X may give way to E(X | N)."""
    (x,), holder = variable.measure.operands, asked.operands[0] if asked.name == "E" else asked
    is_pair = asked.name == "Cov" or (isinstance(holder, Apply) and holder.operation == "*")
    if variable.measure.name != "E" or asked.given != TRUE or not is_pair:
        return None
    factors = holder.operands if isinstance(holder, Apply | Measure) else ()
    if factors.count(x) != 1 or not all(_is_about(part, variable) for part in factors if part != x):
        return None
    changed = holder.with_parts(lambda part: formula if part == x else part).at(None)
    return changed if isinstance(changed, Measure) else expectation(changed)
