"""What stated facts force: values, bounds, clashes and the textbook derivation.

Each fact is a condition on the probabilities of joint outcomes. The solver decides every answer from those
conditions; the derivation looks separately for textbook rules that reach the same value.

`answering` is the door, and `solver` decides. A `Setting` holds the facts, and a `System` turns them into polynomial
conditions for `algebra`, over the numbers in `parameters`. The polynomials come from a `Space`, which lists as few
`outcomes` as it can: see `grouping`, `factoring` and `chaining`. `moments`, `undeclared` and `chebyshev` serve
variables whose values are not listed, and `unknowns` and `formulas` serve symbols. When there is no one value,
`clashes`, `assuming` and `lookalikes` say why.

The steps start in `working`, or in `ranges` for a question that is left open. `derivation` finds textbook rules, and
`equations` and `extremes` serve where none applies. `narrowing` and `stretches` explain solutions for an unknown.
"""
