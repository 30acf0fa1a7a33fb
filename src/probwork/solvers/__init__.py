"""What finds a measure's value. `questions` chooses among them, and none of them prints.

- `facts`: what stated probabilities and moments force.
- `experiments`: dice, coins, urns, cards and games, by counting. Its loops are `markov` chains.
- `distributions`: the named families, by sums and integrals.
- `formulas`: lists and ranges of unknown size, by indicators and linearity.
- `generating`: chains of Poisson and binomial counts, by their generating function.
- `calculus`: exact sums, integrals and limits, for the distributions and the calculator.
- `calculator`: functions of a formula, such as its integral or its limit.
- `totals`: loops with counters and running totals, by first-step equations.
- `branching`: walks with one wall and families that may die out, by generating functions.
- `networks`: Bayesian networks.
- `learning`: rows of data, naive Bayes and KNN.
- `simulation`: estimates, as a second opinion that shares nothing with the others.
"""
