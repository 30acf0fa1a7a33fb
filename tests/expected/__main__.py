from tests.expected import FILES, program_in, with_output

for path in FILES:
    if (text := with_output(program_in(path))) != path.read_text("utf-8"):
        path.write_text(text, "utf-8")
        print(path.parent.name, path.name, sep="/")
