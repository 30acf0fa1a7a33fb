"""What stated facts force: values, bounds, clashes and the textbook derivation.

Each fact is a condition on the probabilities of joint outcomes. The solver decides every answer from those
conditions; the derivation looks separately for textbook rules that reach the same value.
"""
