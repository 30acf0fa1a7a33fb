"""Each generator writes a model, and tells the writer which events and numbers can be asked about."""

from itertools import product

from tests.generated.writer import Writer


def facts(w):
    """Some true facts about a hidden table of three events, or of two variables."""
    w.room = 0
    weights = [w.one(0, 1, 1, 2, 3, 5) for _ in range(7)] + [1]
    w.hidden = [f"cell ~ pick({{{', '.join(f'{cell}: {weight}' for cell, weight in enumerate(weights))}}})"]
    if w.maybe(0.3):
        w.hidden += ["X = cell mod 3", "Y = floor(cell / 4)"]
        w.say("X in 0..2", "Y in 0..1")
        w.wholes += ["X", "Y"]
    else:
        w.events += ["A", "B", "D"][: w.one(2, 3)]
        w.hidden += w.one(
            ["A = cell >= 4", "B = cell mod 4 >= 2", "D = cell is odd"],
            ["A ~ chance(1/3)", "B ~ chance(3/4)", "D ~ if A and B then chance(1/5) else chance(1/2)"],
        )
        if "A ~ chance(1/3)" in w.hidden:
            w.say("independent(A, B)")
    for _ in range(w.one(2, 3, 4)):
        w.stated.append(
            w.one(w.measure, lambda: f"P({w.event()})", lambda: f"P({w.event()} | {w.simple_event()})")
        )


def causes(w):
    """A trial that depends on a stated event."""
    w.say(f"P(A) = {w.p()}")
    trial = w.chance.choice(_TRIALS)
    w.say(f"X ~ if A then {trial(w)} else {trial(w)}")
    w.events.append("A")
    (w.reals if trial is _continuous else w.wholes).append("X")


def networks(w):
    names = ["A", "B", "D", "F"][: w.one(2, 3, 4)]
    for place, name in enumerate(names):
        parents = w.chance.sample(names[:place], min(place, w.one(1, 1, 2)))
        for signs in product(("", "not "), repeat=len(parents)):
            given = ", ".join(sign + parent for sign, parent in zip(signs, parents, strict=True))
            w.say(f"P({name}{f' | {given}' if given else ''}) = {w.p()}")
    w.say("network()")
    w.events += names
    if w.maybe(0.3):
        w.say(f"X ~ if {names[-1]} then {_finite(w)} else {_finite(w)}")
        w.wholes.append("X")


def experiments(w):
    w.chance.choice([_coins, _dice, _urn, _stages])(w)
    if w.maybe(0.25):
        w.say(f"Z ~ {w.one(lambda: _finite(w), f'sum(copies(2, {w.wholes[0]}))')}")
        w.wholes.append("Z")


def _coins(w):
    w.say(f"flips ~ coins({w.count()}, {w.p()})")
    w.wholes += ["count(flips = H)", w.one("count(flips = T)", "longest_run(flips, H)", "position(flips, T)")]
    w.events += ["any(flips = H)", "all(flips = H)", "flips[1] = H", "flips[2] = T"]


def _dice(w):
    w.say(f"rolls ~ dice({w.count()}, {w.one(3, 4, 6)})")
    summaries = ["sum(rolls)", "max(rolls)", "min(rolls)", "distinct(rolls)", "count(rolls = 1)", "rolls[1]"]
    w.wholes += w.chance.sample(summaries, 2)
    w.events += ["any(rolls = 3)", "all(rolls > 1)"]


def _urn(w):
    bag = f"{{red: {w.count()}, blue: {w.count()}{w.one('', ', green: 1')}}}"
    w.say(f"balls ~ draw({w.one(2, 3)}, {bag}{w.one('', '', ', replace = true')})")
    w.wholes += ["count(balls is red)", w.one("count(balls is blue)", "distinct(balls)")]
    w.events += ["balls[1] is red", "balls[2] is blue", "all(balls is red)", "balls[1] = balls[2]"]


def _stages(w):
    w.say(f"X ~ {_finite(w)}")
    w.one(
        lambda: w.say(f"Y ~ count(coins(X, {w.p()}) = H)"),
        lambda: w.say("Y ~ die(X + 1)"),
        lambda: w.say(f"Y ~ pick({{0: X, 2: {w.count()}}})"),
        lambda: w.say("if X > 1", f"  Y = {_finite(w)}", "else", f"  Y = X + {_finite(w)}", "end"),
    )
    w.wholes += ["X", "Y"]


def loops(w):
    def waiting():
        w.say("repeat", f"  X = {_finite(w)}", f"until {w.one('X = 1', 'X >= 1', 'X = 1 or rounds = 3')}")

    def ruin():
        step = f"  X = X + (if chance({w.p()}) then 1 else -1)"
        w.say(f"X = {w.one(1, 2)}", f"while 0 < X < {w.one(3, 4)}", step, "end")

    def total():
        w.say("X = 0", "repeat", f"  X = X + {_finite(w)}", f"until X >= {w.count()}")

    def streak():
        w.say("X = 0", "repeat", f"  X = if chance({w.p()}) then X + 1 else 0", "until X = 2 or chance(1/6)")

    def counted():
        step = w.one("X + {}", "max(X, {})", "abs(X - {})").format(
            w.chance.choice([_finite, _finite, _counting])(w)
        )
        w.say("X = 0", f"repeat {w.count()}", f"  X = {step}", "end")

    w.one(waiting, ruin, total, streak, counted)
    w.wholes += ["X", "rounds"]


def counts(w):
    w.say(f"X ~ {_counting(w)}")
    w.wholes.append("X")
    if w.maybe(0.5):
        w.say(f"Y ~ {w.one(lambda: _counting(w), lambda: _finite(w), lambda: f'Binomial(X, {w.p()})')}")
        w.wholes.append("Y")


def densities(w):
    if w.maybe(0.15):
        w.say(f"results ~ trials({w.count()}, {_continuous(w)})")
        w.say(f"X = {w.one('max', 'min', 'sum', 'mean')}(results)")
    else:
        w.say(f"X ~ {w.chance.choice([_continuous, _continuous, _own_density])(w)}")
    w.reals.append("X")
    if w.maybe(0.3):
        trial = w.chance.choice([_continuous, _finite])
        w.say(f"Y ~ {trial(w)}")
        (w.reals if trial is _continuous else w.wholes).append("Y")


def priors(w):
    """A trial with a random parameter."""
    prior, trial, is_whole = w.one(
        lambda: (f"Beta({w.count()}, 2)", f"Binomial({w.count()}, X)", True),
        lambda: (f"Uniform(0, {w.p()})", w.one("Bernoulli(X)", "Binomial(3, X)"), True),
        lambda: (f"Gamma({w.one(1, 2)}, rate = {w.size()})", "Poisson(X)", True),
        lambda: (f"Normal({w.real()}, sd = 1)", f"Normal(X, sd = {w.size()})", False),
        lambda: (f"Uniform(1, 1 + {w.size()})", w.one("Uniform(0, X)", "Exponential(rate = X)"), False),
        lambda: (
            f"pick({{1: {w.count()}, 2: 1}})",
            w.one("Normal(X, sd = 1)", "Exponential(mean = X)"),
            False,
        ),
    )
    w.say(f"X ~ {prior}", f"Y ~ {trial}")
    (w.wholes if "pick" in prior else w.reals).append("X")
    (w.wholes if is_whole else w.reals).append("Y")


def _finite(w):
    return w.one(
        lambda: f"die({w.count()})",
        lambda: f"pick({{0: {w.count()}, 1: 2, 3: {w.count()}}})",
        lambda: f"(if chance({w.p()}) then 1 else {w.one(0, 2)})",
        lambda: "pmf({{0: {0} / 2, 1: 1 - {0}, 2: {0} / 2}})".format(w.p()),
        lambda: f"Binomial({w.one(1, 2, 3)}, {w.p()})",
    )


def _counting(w):
    return w.one(
        lambda: f"Binomial({w.count()}, {w.p()})",
        lambda: f"Poisson({w.size()})",
        lambda: f"Geometric({w.p()})",
        lambda: f"NegativeBinomial({w.count()}, {w.one('1/2', '3/4', w.p)})",
        lambda: f"Hypergeometric(8, {w.count()}, {w.count()})",
    )


def _continuous(w):
    return w.one(
        lambda: f"Uniform(0, {w.size()})",
        lambda: f"Uniform({w.real()}, 3)",
        lambda: f"Exponential({w.one('rate', 'mean')} = {w.size()})",
        lambda: f"Normal({w.real()}, {w.one('sd', 'var')} = {w.size()})",
        lambda: f"Gamma({w.one(2, 3)}, {w.one('rate', 'scale')} = {w.size()})",
        lambda: f"Beta({w.count()}, {w.one(1, 2)})",
    )


def _own_density(w):
    """The c of each is fixed by its area."""
    return w.one(
        lambda: f"density(c * x^{w.one(1, 2)}, x, 0, {w.size()})",
        lambda: "density(c * x * ({0} - x), x, 0, {0})".format(w.size()),
        lambda: f"density(c * (x + {w.size()}), x, 0, 2)",
        lambda: f"density(c * exp(-{w.size()} * x), x, 1, inf)",
        lambda: f"density((1 + {w.p()} * x) / 2, x, -1, 1)",
        lambda: "density(if x < 1 then {0} else (1 - {0}) / 2, x, 0, 3)".format(w.p()),
    )


_TRIALS = (_finite, _finite, _counting, _continuous)
GENERATORS = {
    generator.__name__: generator
    for generator in (facts, causes, networks, experiments, loops, counts, densities, priors)
}


# Those whose programs are slow to solve take fewer turns.
_ROTA = (*GENERATORS, *(name for name in GENERATORS if name != "priors"), "facts", "experiments", "counts")


def generator_of(seed):
    return _ROTA[seed % len(_ROTA)]


def written(name, seed):
    writer = Writer(f"{name} {seed}")
    GENERATORS[name](writer)
    return writer.program()
