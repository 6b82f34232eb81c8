#!/usr/bin/env python3
"""Written by pctool for a problem with no validator. It takes any lines of UTF-8 text."""

import sys

data = sys.stdin.buffer.read()
is_text = data.decode(errors="ignore").encode() == data and not set(data) & set(b"\0\r")
sys.exit(42 if is_text and data[-1:] in (b"", b"\n") else 43)
