"""Small mistakes planted in a correct program, and a cheap way to run many of them."""
