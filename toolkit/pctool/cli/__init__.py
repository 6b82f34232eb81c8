"""The command line: it parses, calls a workflow and shows the result."""
