"""What the matrix alone decides: the stationary distribution and the periods."""

from probwork import exact
from probwork.answers import Entries, Worked
from probwork.base.errors import Undefined, listing
from probwork.base.stopwatch import calculating
from probwork.model.chains import Chances, MarkovChain, fixed_value, spell_class
from probwork.model.terms import Measure
from probwork.model.values import as_list, spell
from probwork.solvers.markov.absorbing import AbsorbingChain, against_clock
from probwork.solvers.markov.steps import long_run as steps
from probwork.solvers.markov.steps.powers import matrix_step
from probwork.solvers.markov.vectors import Field
from probwork.steps.terms import name_of

OF_MATRIX = ("stationary", "transitions", "period")


def stationary(chain: MarkovChain) -> Chances:
    """The shares are in proportion to the mean visits between two visits to any one recurrent state."""
    if len(chain.closed_classes) > 1:
        classes = listing(map(spell_class, chain.closed_classes))
        raise Undefined(
            f"The stationary distribution is not unique: each of the closed classes {classes} has its own."
        )
    home, *others = chain.closed_classes[0]
    field = Field.for_rows(chain.rows.values())
    with calculating():
        away = AbsorbingChain({state: field.vector(chain.rows[state]) for state in others}, against_clock)
        visits = {**away.visits(field.vector(chain.rows[home]))[0], home: field.of(1)}
    total = sum(visits.values(), field.of(0))
    return {
        state: exact.simplest(field.number(visits[state] / total)) if state in visits else 0
        for state in chain.rows
    }


def work(measure: Measure, chain: MarkovChain, wants_steps: bool) -> Worked:
    targets = as_list(fixed_value(measure.operands[1])) if measure.operands[1:] else ()
    matrix = (matrix_step(chain),) if wants_steps else ()
    if measure.name == "transitions":
        return Worked(chain.matrix, matrix)
    if measure.name == "period":
        if not (period := chain.period(targets[0])):
            raise Undefined(
                f"The chain can never return to {spell(targets[0])}, so that state has no period."
            )
        return Worked(period, matrix + steps.period(chain, targets[0], period) if wants_steps else ())
    shares = stationary(chain)
    value = exact.simplest(exact.total(shares[state] for state in targets))
    working = matrix + steps.balance(chain, shares, name_of(measure), targets) if wants_steps else ()
    return Worked(value if measure.operands[1:] else Entries(tuple(shares.items())), working)
