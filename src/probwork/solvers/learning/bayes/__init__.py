"""Naive Bayes.

`categorical`, `gaussian` and `words` are the kinds of `likelihood`. The `classifier` multiplies them into
`scores`, `working` sets one row out as a book does, and `questions` answers every other probability.
"""
