"""The fuzzer: one loop that makes inputs, runs programs on them, and keeps the best."""
