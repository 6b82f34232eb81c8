"""Compiles one Typst document, as a process of its own so that it can be limited.

Its argument is JSON: the options of `typst.compile`. The result goes to standard output. If Typst
refuses the document, its diagnostics go there instead, and the status is 2.
"""

import json
import sys

import typst

if __name__ == "__main__":
    options = json.loads(sys.argv[1])
    fonts = typst.Fonts(include_system_fonts=options.pop("system_fonts"))
    try:
        sys.stdout.buffer.write(typst.compile(font_paths=fonts, **options))
    except typst.TypstError as error:
        sys.stdout.buffer.write(f"{error.message}\n{error.diagnostic}".encode())
        sys.exit(2)
