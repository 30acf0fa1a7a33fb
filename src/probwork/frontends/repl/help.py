"""What `:help` says. Each topic's example runs just as it stands, at an empty prompt."""

import re
from typing import NamedTuple

from probwork.advice.examples import nearest
from probwork.base.errors import ProbworkError, did_you_mean, listing
from probwork.builtins import BUILT_INS, BuiltIn
from probwork.frontends.repl.messages import COMMANDS
from probwork.render.lines import Lines, indented, prose
from probwork.syntax.words import built_in_named


class Topic(NamedTuple):
    words: str
    example: str


TOPICS = {
    "numbers": Topic(
        "Numbers are exact as typed, so 0.7 is 7/10. A single letter that is not defined is an unknown.",
        "1/3 + 25%\nC(13, 2) / C(52, 2)\nsqrt(8) * 5!\n(1 - p)^2 + 2p(1 - p)",
    ),
    "events": Topic(
        "An event's name is one or more words. Join events with `not`, `and` and `or`, and put a condition "
        "after `|` or `given`.",
        "P(plays chess) = 0.4; P(sings) = 0.5; P(plays chess and sings) = 0.1\n"
        "ask P(plays chess or sings)\nask P(not sings | plays chess)",
    ),
    "facts": Topic(
        "A fact is any equation or inequality, in any order. Nothing is assumed: if the facts leave a "
        "question open, the answer gives its bounds and says what it lacks.",
        "independent(A, B)\nP(A) = 1/2; P(B) = p; P(A or B) = 3/5\nask p\nask P(A and C)",
    ),
    "bayes": Topic(
        "State the causes, their chances, and the chance of the evidence under each. `partition` says that "
        "exactly one of them happens.",
        "partition(bus, bike, foot)\nP(bus) : P(bike) : P(foot) = 3 : 2 : 1\n"
        "P(late | bus) = 0.3; P(late | bike) = 0.1; P(late | foot) = 0.2\nask P(bus | late)",
    ),
    "experiments": Topic(
        "`~` names the result of a trial. Each use of `die`, `coin` or `pick` is a fresh one, and a name "
        "always means the same result.",
        "rolls ~ dice(3)\nask P(count(rolls = 6) >= 1)\nask E(max(rolls))\n"
        "ask least n where P(any(dice(n) = 6)) > 0.9",
    ),
    "bags": Topic(
        "A bag holds items with their counts, and `deck` is the bag of 52 cards. `pick` takes one item, and "
        "`draw` takes several without putting them back.",
        "urn = {red: 3, green: 2}\ntwo ~ draw(2, urn)\nask P(all(two is red))\n"
        "hand ~ draw(5, deck)\nask P(count(hand is ace) = 2)",
    ),
    "loops": Topic(
        "A block is `repeat … until`, `repeat 3 … end`, `while … end` or `if … else … end`. Inside a loop a "
        "name may change, and `rounds` counts how often it ran.",
        "total = 0\nrepeat\n  total = total + die\nuntil total >= 10\nask E(rounds)",
    ),
    "distributions": Topic(
        "There are Bernoulli, Binomial, Hypergeometric, Geometric, NegativeBinomial, Poisson, Uniform, "
        "Normal, Exponential, Beta and Gamma, and `pmf` and `density` for your own.",
        "X ~ Binomial(10, 0.3)\nask P(X >= 2); ask Var(X)\nheight ~ Normal(170, sd = 8)\nask P(height > 180)",
    ),
    "simulation": Topic(
        "`simulate` estimates a `P`, `E`, `Var` or `SD` by carrying the model out at random, and gives a 95% "
        "interval. It is a second opinion, or a first where there is no exact answer.",
        "xs ~ trials(3, Uniform(0, 1))\nask simulate(P(sum(xs) < 1))\n"
        "ask simulate(E(max(xs)), runs = 2000, seed = 1)",
    ),
    "data": Topic(
        'Type a table in, or read one with `data("file.csv")`. Its columns become variables, and '
        "`naive_bayes` or `knn` fits a classifier to it.",
        "table\n  Sky, Wind, Sail\n  clear, light, yes\n  clear, strong, yes\n  grey, light, yes\n"
        "  grey, strong, no\n  clear, strong, no\nend\nask P(Sail = yes | clear)\n"
        "naive_bayes(Sail, smoothing = 1)\nask predict(grey, light)",
    ),
    "checking": Topic(
        "`check` judges each term of your working against the first, and names a known mistake.",
        "P(A) = 0.2; P(B | A) = 0.5; P(B | not A) = 0.25\n"
        "check P(A | B) = 0.1 / 0.3 = 0.33\ncheck P(A | B) = 0.5",
    ),
    "pictures": Topic(
        "`show` draws a tree, table, venn, counts, facts, chain, likelihoods, neighbours or confusion. `plot` draws "
        "a distribution, or an answer against a parameter.",
        "P(D) = 1%; P(pos | D) = 0.9; P(pos | not D) = 0.05\nshow tree\nplot dist(2d6)",
    ),
    "variants": Topic(
        "`vary` gives a name another value in each variant, and the prompt uses the first. A line that starts "
        "with `>` is text for students. `:save` the sheet, and `probwork variants` lists them all.",
        "vary n in 3..8\n> A coin is tossed {n} times. Find the chance of no heads.\n"
        "ask P(count(coins(n) is heads) = 0) [2 marks]",
    ),
    "changes": Topic(
        "Stating the same thing again replaces it. Any other clash is refused, and a faulty line changes "
        "nothing. Statements on one line are taken together. `problem` starts an empty model.",
        "P(D) = 1%\nP(D) = 2%\nask P(not D)",
    ),
}
_KEYS = (
    "Tab completes, → takes the grey suggestion, Ctrl-R searches the history, Alt-Enter starts another line, "
    "and Ctrl-C stops a calculation."
)


def help_text(topic: str) -> Lines:
    name = topic.casefold().lstrip(":")
    if not name:
        return _overview()
    if topic.startswith(":") and name in COMMANDS:
        return [_command(name)]
    if found := TOPICS.get(name) or TOPICS.get(f"{name}s"):
        return _topic(found)
    if built_in := built_in_named(topic.removesuffix("()")):
        return _function(built_in)
    if name in COMMANDS:
        return [_command(name)]
    if name == "functions":
        return prose(f"{', '.join(sorted(BUILT_INS, key=str.casefold))}.\n`:help draw` explains one.")
    if example := nearest(name):
        return prose(f"The nearest example is:{example}")
    mend = did_you_mean(name, [*TOPICS, *BUILT_INS, *COMMANDS]) or "`:help` lists the topics."
    raise ProbworkError(f"There is no help on `{topic}`.", mend=mend)


def _overview() -> Lines:
    return [
        *prose("State facts or define an experiment, then ask. A bare expression is a question."),
        [],
        *indented([_command(name) for name in COMMANDS]),
        [],
        *prose(
            f"Topics: {', '.join(TOPICS)}. `:help draw` explains one function, and `:help functions` lists them."
        ),
        [],
        *prose(_KEYS, "faint"),
    ]


def _command(name: str) -> list[tuple[str, str]]:
    takes, does = COMMANDS[name]
    return [("strong", f":{name} {takes}".ljust(18)), ("", does)]


def _topic(topic: Topic) -> Lines:
    return [*prose(topic.words), [], *indented([[("rule", line)] for line in topic.example.split("\n")])]


def _function(built_in: BuiltIn) -> Lines:
    options = (f"{option} = {', '.join(words) or '…'}" for option, words in built_in.options.items())
    aliases = f" Also written {listing(built_in.aliases, 'or')}." if built_in.aliases else ""
    called = re.escape(built_in.name)
    # A small word such as `mean` may stand in a sentence without naming the function.
    mention = re.compile(rf"\b{called}\(|`{called}`|\b(?=[A-Z][a-z]){called}\b")
    topics = [title for title, topic in TOPICS.items() if mention.search(topic.words + topic.example)]
    see = f"See `:help {topics[0]}`. " if topics else ""
    return [
        [("strong", " or ".join(built_in.usages))],
        *indented([[("", option)] for option in options]),
        *prose(f"{built_in.name}: {built_in.description}.{aliases}"),
        [],
        *indented([[("rule", built_in.example), ("faint", f"  # → {built_in.answer}")]]),
        [],
        *prose(f"{see}The manual has more in docs/{built_in.page}.md.", "faint"),
    ]
