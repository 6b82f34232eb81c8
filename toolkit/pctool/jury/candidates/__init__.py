"""What candidates are held to, and the order in which they are judged."""
