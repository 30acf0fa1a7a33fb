"""What the statements mean: names and kinds resolved once, into an immutable model with one evaluator."""
