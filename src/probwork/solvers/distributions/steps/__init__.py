"""The working: each distribution with its convention, then formula, numbers and result."""
