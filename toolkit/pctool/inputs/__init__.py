"""Valid inputs from a spec: generated, mutated and shrunk."""
