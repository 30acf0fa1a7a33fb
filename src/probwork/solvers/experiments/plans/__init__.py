"""From a program and a question to the stages that answer it. `planner` runs these passes in order.

1. `pooling` lets one card stand for all that look alike, and `liveness` drops what the question does not need.
2. `flat_program` gives each trial a variable, with `simplifying` to show the places of lists.
3. `dealing` uses the symmetries of a draw.
4. `lists` replaces each random list: by a chain from `unfolding`, or by its statistics from `observations`.
5. `splitting` cuts the terms small and puts them in order, and `stages` carries each one out.
"""
