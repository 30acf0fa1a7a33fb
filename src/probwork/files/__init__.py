"""Users' files, in and out.

`reading` gives bytes and `text` decodes them. A table's `cells` come from text, from `workbooks` or from a format
that is `declared`; `layout` finds the table among them, and `columns` or `bulk` hands it on. `bif` reads networks.
"""
