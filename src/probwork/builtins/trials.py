"""The trials: coins, dice and the other ways to pick at random."""

from functools import partial

from probwork.builtins.records import BuiltIn

_trial = partial(BuiltIn, page="experiments")

TRIALS = (
    _trial(
        "coin(); coin(p)",
        "H with probability p, or else T; `coin` alone is fair",
        "P(coin(0.6) = T)",
        "2/5",
        reader="trials.coin",
    ),
    _trial(
        "die(); die(sides)",
        "a roll of a fair die; `die` alone has six sides",
        "E(die(20))",
        "21/2",
        reader="trials.die",
    ),
    _trial(
        "chance(p)",
        "an event that happens with probability p",
        "P(chance(1/3) or chance(1/2))",
        "2/3",
        reader="trials.chance",
    ),
    _trial(
        "pick(bag)", "one item at random", "P(pick({red: 3, green: 2}) = red)", "3/5", reader="trials.pick"
    ),
    _trial(
        "coins(n); coins(n, p)", "a list of n flips", "P(coins(2) = [H, T])", "1/4", reader="trials.coins"
    ),
    _trial(
        "dice(n); dice(n, sides)", "a list of n rolls", "P(sum(dice(2)) = 7)", "1/6", reader="trials.dice"
    ),
    _trial(
        "draw(k, bag)",
        "a list of k items, which are not put back unless `replace = true`",
        "P(all(draw(2, deck) is ace))",
        "1/221",
        reader="trials.draw",
        options={"replace": ("true", "false")},
    ),
    _trial(
        "shuffle(bag)",
        "all the items, in a random order",
        "P(shuffle(1..3) = [1, 2, 3])",
        "1/6",
        reader="trials.shuffle",
    ),
    _trial(
        "trials(n, trial)",
        "a list of n independent results of a trial",
        "E(sum(trials(3, pick(0..4))))",
        "6",
        reader="trials.trials",
    ),
    _trial(
        "copies(n, X)",
        "a list of n independent results, each distributed as X is",
        "X ~ die; E(sum(copies(4, X)))",
        "14",
        reader="trials.copies",
    ),
)
