"""The operations on matrices. Their operands' kinds are checked when names are resolved."""

from probwork import exact
from probwork.base.errors import ProbworkError
from probwork.exact import Matrix, Number
from probwork.model.operations.numbers import as_number
from probwork.model.values import Value, as_list


def from_rows(listed: Value) -> Matrix:
    rows = tuple(tuple(map(as_number, as_list(row))) for row in as_list(listed))
    if not rows or not rows[0]:
        raise ProbworkError("A matrix needs at least one entry.")
    for place, row in enumerate(rows, 1):
        if len(row) != len(rows[0]):
            raise ProbworkError(
                f"Row {place} has {len(row)} of the matrix's entries, but row 1 has {len(rows[0])}.",
                mend="Give each row as many.",
            )
    return Matrix(rows)


def add(left: Matrix, right: Matrix) -> Matrix:
    return left + right


def subtract(left: Matrix, right: Matrix) -> Matrix:
    return left + negative(right)


def negative(matrix: Matrix) -> Matrix:
    return matrix.scaled(-1)


def multiply(left: Matrix | Number, right: Matrix | Number) -> Matrix:
    if isinstance(left, Matrix):
        return left @ right if isinstance(right, Matrix) else left.scaled(right)
    assert isinstance(right, Matrix)
    return right.scaled(left)


def divide(matrix: Matrix, divisor: Number) -> Matrix:
    return matrix.scaled(exact.divide(1, divisor))


power = Matrix.power


def entry(matrix: Matrix, row: Number, column: Number) -> Number:
    row, column = exact.whole(row, "The row of an entry", 1), exact.whole(column, "The column of an entry", 1)
    if row > len(matrix.rows) or column > len(matrix.rows[0]):
        raise ProbworkError(f"This matrix is {matrix.size}, so it has no entry [{row}, {column}].")
    return matrix.rows[row - 1][column - 1]
