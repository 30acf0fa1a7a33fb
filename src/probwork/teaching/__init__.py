"""One file as problem sheet, solutions, quiz, key and practice. Nothing here prints.

A `key` solves each variant of each problem once. The rest is made from what it gives.
"""
