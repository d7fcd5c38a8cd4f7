"""`python -m jobs.run`, which is `nqueens run`."""

import sys

from jobs.commands.cli import main

if __name__ == "__main__":
    sys.exit(main(["run", *sys.argv[1:]]))
