"""What becomes of a class's marks.

The teacher keeps a `workbook`. Each student gets one of the `pages` of feedback, which are kept in a `folder`. A course
site's export is read as a `roster`, `pairing` finds each student's row in it, and `filling` writes in their scores.
"""
