name: Reach
