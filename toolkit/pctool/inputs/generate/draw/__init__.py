"""Where the derived generator's values come from: shapes, knobs and chance."""
