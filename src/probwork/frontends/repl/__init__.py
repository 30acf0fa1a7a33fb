"""The prompt, and the workbook behind it that notebook cells use too.

`conversation` reads entries from the `prompt` and sends them to a `responder` in the worker. There a `workbook` fits
each statement into its `ledger` by `revising`, and `showing` puts what happened into words.
"""
