"""Reading a program as cases: its finite part goes to the experiments, and the rest becomes symbols."""
