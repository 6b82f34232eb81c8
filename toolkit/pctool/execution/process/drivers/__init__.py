"""Stand-alone programs that the engine starts. None of them imports anything of pctool."""
