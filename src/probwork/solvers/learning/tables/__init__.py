"""Tables of exact values.

A `dataset` of `columns` is made by `loading` from a file or typed rows, or by `frames` from Python's objects.
`headers` checks the first rows, and `cells` and `numerals` type the text. `counting` answers questions about
a random row, and `arrays` and `moments` do exact arithmetic on whole columns.
"""
