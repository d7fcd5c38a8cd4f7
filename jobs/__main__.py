"""`python -m jobs`, which is `nqueens`."""

import sys

from jobs.commands.cli import main

if __name__ == "__main__":
    sys.exit(main())
