"""The calculator: functions of a formula in one variable.

`questions.calculating` works the measures in the argument, and hands a `Task` to the function that the built-in's
record names as its `calculation`. That gives back a `Worked`, whose formula is then tried with numbers like any other.

The calculus is in `series`, `products`, `integrals`, `derivatives` and `limits`. They cut a range into `cases`, prove
what they can of its `tails`, and put its `parts` together.

The algebra is in `forms`, `coefficients` (over `power_series`) and `rearranging`. `optima` compares the `contenders`
for a best value, or looks for `peaks` where there are other unknowns.
"""
