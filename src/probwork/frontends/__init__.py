"""The ways in: the command line (`cli`), the prompt (`repl`), Jupyter (`notebook`) and the browser (`web`).

They share a `worker` process that can be killed, the `terminal`, and the `gallery` of shipped examples.
"""
