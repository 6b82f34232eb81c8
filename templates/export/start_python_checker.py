import sys

import pctool_driver
import setters_checker

# The driver reads the checker from a file beside it, and in a bundle there are no files.
pctool_driver.load_check = lambda: setters_checker.check
sys.exit(pctool_driver.main())
