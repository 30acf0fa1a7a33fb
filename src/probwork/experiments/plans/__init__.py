"""From a program and a question to the stages that answer it."""
