"""The values that `vary` lines give to each variant of a problem, and the text that shows them.

`choices` reads a line's list, `allowed` finds the combinations that `where` lets through, and `numbering` puts them in
order. A `Variation` joins these for one problem. `filling` puts the values into each statement's words, and
`wording` into the text for students, in their `styles`.
"""
