"""Quizzes for a learning management system.

`answering` says how one question is answered and marked, with its `tolerances`. `variants` sets one variant of a
problem, `banks` gathers those that differ, and `moodle` and `canvas` write them out.
"""
