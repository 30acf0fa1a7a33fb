"""Tables of exact values: how they are read and typed, and how their rows are counted."""
