"""The syntax tree."""

from collections.abc import Iterator
from dataclasses import dataclass, field, fields

from probwork.errors import ProbworkError
from probwork.source import Span


@dataclass(frozen=True)
class Node:
    span: Span = field(compare=False, repr=False)

    def walk(self) -> Iterator["Node"]:
        """This node and every node inside it."""
        waiting: list[object] = [self]
        while waiting:
            found = waiting.pop()
            if isinstance(found, tuple):
                waiting.extend(reversed(found))
            elif isinstance(found, Node):
                yield found
                waiting.extend(getattr(found, part.name) for part in reversed(fields(found)))


@dataclass(frozen=True)
class Numeral(Node):
    """A number as typed, such as `0.70` or `43%`."""

    text: str


@dataclass(frozen=True)
class Name(Node):
    text: str
    quoted: bool = False


@dataclass(frozen=True)
class Dice(Node):
    """`3d6`"""

    count: Numeral
    sides: Numeral


@dataclass(frozen=True)
class Unary(Node):
    """The sign is one of `+ - √ ! not`. `A'` is `not A`."""

    sign: str
    operand: Node


@dataclass(frozen=True)
class Binary(Node):
    """The sign is one of `+ - * / ^ mod ..`, or empty for an implied product."""

    sign: str
    left: Node
    right: Node


@dataclass(frozen=True)
class Logic(Node):
    """The word is `and`, `or` or `implies`."""

    word: str
    operands: tuple[Node, ...]


@dataclass(frozen=True)
class Comparison(Node):
    """A chain. Each sign is one of `= != < <= > >=`, `in`, `not in` or `is`."""

    operands: tuple[Node, ...]
    signs: tuple[str, ...]


@dataclass(frozen=True)
class Ratio(Node):
    terms: tuple[Node, ...]


@dataclass(frozen=True)
class Group(Node):
    inner: Node


@dataclass(frozen=True)
class Call(Node):
    function: Name
    arguments: tuple[Node, ...]
    given: tuple[Node, ...] = ()


@dataclass(frozen=True)
class Index(Node):
    target: Node
    place: Node


@dataclass(frozen=True)
class ListOf(Node):
    items: tuple[Node, ...]


@dataclass(frozen=True)
class BagOf(Node):
    items: tuple[Node, ...]


@dataclass(frozen=True)
class ForClause(Node):
    name: Name
    over: Node
    condition: Node | None = None


@dataclass(frozen=True)
class Comprehension(Node):
    body: Node
    clauses: tuple[ForClause, ...]


@dataclass(frozen=True)
class Conditional(Node):
    condition: Node
    then: Node
    otherwise: Node


@dataclass(frozen=True)
class Statement(Node):
    pass


@dataclass(frozen=True)
class Heading(Statement):
    """A `problem` or `part` line."""

    word: str
    label: str
    title: str


@dataclass(frozen=True)
class Question(Statement):
    """A statement that gets an answer with an id."""


@dataclass(frozen=True)
class Ask(Question):
    expression: Node
    clauses: tuple[ForClause, ...] = ()


@dataclass(frozen=True)
class Least(Question):
    name: Name
    condition: Node


@dataclass(frozen=True)
class Check(Question):
    """A chain of equal terms. It is blank if nothing follows its last `=`."""

    terms: tuple[Node, ...]
    blank: bool


@dataclass(frozen=True)
class FaultyQuestion(Question):
    error: ProbworkError


@dataclass(frozen=True)
class FaultyStatement(Statement):
    error: ProbworkError


@dataclass(frozen=True)
class Draw(Statement):
    """`show …` or `plot …`"""

    word: str
    subject: Node
    clauses: tuple[ForClause, ...] = ()


@dataclass(frozen=True)
class Claim(Statement):
    """A fact, or the list of a variable's values."""

    expression: Node


@dataclass(frozen=True)
class Directive(Statement):
    """A call that sets something up, such as `data("golf.csv")` or `knn(Class, k = 3)`."""

    call: Call


@dataclass(frozen=True)
class Given(Statement):
    event: Node


@dataclass(frozen=True)
class Define(Statement):
    """`name ~ value`, `name = value` or `f(x) = value`. On a name already mentioned, `=` is a fact."""

    target: Name | Call
    sign: str
    value: Node


@dataclass(frozen=True)
class TypedTable(Statement):
    """The lines between `table` and `end`. A crosstab also names its row and column variables."""

    rows: Span
    crosstab: tuple[str, str] | None = None


@dataclass(frozen=True)
class LoopBlock(Statement):
    """The word is `until`, `while` or `times`; the control is the test, or the number of rounds."""

    word: str
    control: Node
    body: tuple[Statement, ...]


@dataclass(frozen=True)
class IfBlock(Statement):
    condition: Node
    then: tuple[Statement, ...]
    otherwise: tuple[Statement, ...]


def bare(node: Node) -> Node:
    """The node without the brackets around it."""
    while isinstance(node, Group):
        node = node.inner
    return node
