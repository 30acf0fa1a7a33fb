"""Answers as text, JSON and documents. A renderer never computes."""

# The files that `export` writes, for a front end to check a name against before it loads the rest.
SUFFIXES = (".md", ".tex", ".html")
