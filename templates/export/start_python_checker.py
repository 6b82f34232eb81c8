import runpy
import sys

import pctool_driver
import setters_checker

# The driver reads the checker from a file beside it, and in a bundle there are no files.
runpy.run_path = lambda _: vars(setters_checker)
pctool_driver.__file__ = sys.argv[0]
sys.exit(pctool_driver.main())
