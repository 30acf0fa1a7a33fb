"""Exact answers about a region of real numbers that polynomials bound. It knows nothing of probability."""
