"""Undeclared variables whose values the facts have listed after all."""

from dataclasses import replace

from probwork.model.model import Domain, Model
from probwork.model.terms import Apply, Term, Variable, const, probability
from probwork.solvers.facts.outcomes import needing_values
from probwork.solvers.facts.setting import Setting
from probwork.solvers.facts.solver import decide
from probwork.solvers.facts.unknowns import is_possible


def with_listed_values(setting: Setting, term: Term) -> Setting:
    """After `P(X = 0) = 0.3; P(X = 1) = 0.7` no probability is left for another value, so `E(X)` can be summed."""
    model = setting.model
    needs = {fact: _needs(fact.term, model) for fact in setting.facts}
    wanted = dict.fromkeys([*_needs(term, model), *(variable for own in needs.values() for variable in own)])
    plain = setting.with_facts(fact for fact, own in needs.items() if not own)
    listed = {v: Domain(model.domains[v].values) for v in wanted if _is_listed(plain, v)}
    return replace(setting, model=replace(model, domains={**model.domains, **listed})) if listed else setting


def _needs(term: Term, model: Model) -> list[Variable]:
    return [variable for measure in term.measures for variable in needing_values(measure, model)]


def _is_listed(setting: Setting, variable: Variable) -> bool:
    if not (values := setting.model.domains[variable].values):
        return False
    among_them = probability(Apply("in", (variable, const(values))))
    setting = setting.about(among_them)
    return is_possible(setting) and bool(decide(setting, among_them).plain.value == 1)
