"""Quizzes for a learning management system.

`answering` says how one question is answered and marked, and `banks` gathers each problem's different variants.
`moodle` and `canvas` write those out.
"""
