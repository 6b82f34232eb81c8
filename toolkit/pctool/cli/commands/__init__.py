"""One module a command. Workflows are imported on use, so that --help starts fast."""
