"""Reading an input by its spec, and writing one."""
