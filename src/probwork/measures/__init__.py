"""Each measure once, over any solver."""
