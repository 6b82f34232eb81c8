"""Where new inputs come from: generators, mutation and a dictionary."""
