"""What the fuzzer leaves in the problem: found tests and disagreements."""
