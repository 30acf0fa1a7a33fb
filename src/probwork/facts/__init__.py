"""What stated facts force: values, bounds, clashes and the textbook derivation."""
