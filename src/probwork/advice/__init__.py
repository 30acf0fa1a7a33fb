"""Leading a newcomer from what was typed to a line that works. Nothing here changes a value.

`errors` betters an error's mend and `notes` remarks on an answer. Both offer the user's own line in our spelling
(`respelling`) if it reads, or else the nearest of the `examples`. An offer stands on indented lines, ready to be typed.
"""
