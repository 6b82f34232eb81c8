"""What makes an input worth keeping: traces, answers, bounds, and the programs that it fails."""
