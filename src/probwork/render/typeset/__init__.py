"""Mathematics set in two dimensions, as LaTeX and as MathML."""
