"""Exact sums and integrals over regions. Nothing here knows of terms or of named distributions."""
