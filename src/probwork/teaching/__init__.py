"""One file as problem sheet, solutions, quiz, key and practice. Nothing here prints.

A `key` solves each variant of each problem once. The rest is made from what it gives.
`variants` checks and tabulates many. `practice` asks them in turn, with its `hints`, and judges the `attempts`.
"""
