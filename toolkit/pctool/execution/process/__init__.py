"""Starting a program within its limits, and talking to it."""
