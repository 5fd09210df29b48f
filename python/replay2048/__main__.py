"""`python -m replay2048` is the `replay2048` command."""

import sys

from _replay2048 import main

if __name__ == "__main__":
    sys.exit(main())
