"""Programs changed so that they can be studied: line counters and mutants."""
