"""The calculator: functions of a formula in one variable.

`questions.calculating` works the measures in the argument, and hands a `Task` to the function that the built-in's
record names as its `calculation`. That gives back a `Worked`, whose formula is then tried with numbers like any other.
"""
