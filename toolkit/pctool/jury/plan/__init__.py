"""What a problem's plan asks for, and how its stored tests stand against that."""
