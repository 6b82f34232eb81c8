"""What the commands do. Each workflow returns a result and prints nothing."""
