"""What the arrows alone say: which variables are independent, and which evidence only picks rows of the tables."""

from collections.abc import Collection

from probwork.answers import Note, Step
from probwork.base.errors import listing
from probwork.model.graphs import ancestors, connected
from probwork.model.network import Network, Node
from probwork.model.terms import TRUE, Measure, Term, Variable, conjuncts
from probwork.solvers.networks.queries import Query
from probwork.steps import rules


def separation_steps(network: Network, measure: Measure) -> tuple[Step, ...]:
    """Why two variables are independent given some others, whatever the tables hold. None if they need not be."""
    terms = (*measure.operands, *measure.across)
    if (
        len(measure.operands) != 2
        or measure.given != TRUE
        or len({term.variables for term in terms}) < len(terms)
    ):
        return ()
    if not all(len(term.variables) == 1 and term.variables[0] in network.nodes for term in terms):
        return ()
    one, other, *known = (term.variables[0] for term in terms)
    # A test of a variable with many values tells less than its value does.
    if any(
        term != x and len(network.nodes[x].values) > 2 for term, x in zip(measure.across, known, strict=True)
    ):
        return ()
    # They are d-separated if no chain of families joins them, among the ancestors that are not known.
    families = [
        {node.variable, *node.parents} - set(known) for node in network.ancestry((one, other, *known))
    ]
    if any({0, 1} <= set(group) for group in connected([{one}, {other}, *families])):
        return ()
    return (rules.SEPARATION.step(Note(_why(network, one, other, known))),)


def _why(network: Network, one: Variable, other: Variable, known: Collection[Variable]) -> str:
    verdict = f"So {one.name} and {other.name} are independent{f' given {_names(known)}' if known else ''}."
    if not known:
        return f"Neither is an ancestor of the other, and they have no ancestor in common. {verdict}"
    for child, rest in ((one, {other, *known}), (other, {one, *known})):
        parents = network.nodes[child].parents
        if set(parents) <= set(known) and network.nodes[child] not in network.ancestry(rest):
            others = _names([x for x in network.nodes if x in rest and x not in parents])
            given = (
                f"Given its parent{'s' if parents[1:] else ''} {_names(parents)}"
                if parents
                else "Having no parents"
            )
            rule = f"{given}, {child.name} is independent of all that does not descend from it"
            return f"{rule}, such as {others}. {verdict}"
    return (
        "Every path between them is blocked: at a given variable where the arrows do not meet head to head, "
        f"or where they do and nothing at or below that point is given. {verdict}"
    )


def _names(variables: Collection[Variable]) -> str:
    return listing(variable.name for variable in variables)


def downstream(query: Query) -> list[Node]:
    """The nodes from the evidence down to the question, if the evidence is values that none of them bears on."""
    events = conjuncts(query.evidence)
    known: set[Term] = {variable for event in events for variable in event.variables}
    if not known or any(len(event.variables) != 1 for event in events) or not known <= query.observed.keys():
        return []
    nodes = query.network.nodes
    asked = [variable for term in query.terms for variable in term.variables]
    wanted = ancestors(asked, lambda variable: () if variable in known else nodes[variable].parents) - known
    if any(node.variable in wanted for node in query.network.ancestry(query.evidence.variables)):
        return []
    return [node for node in query.nodes if node.variable in wanted]
