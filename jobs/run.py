"""`python -m jobs.run`, which is `nqueens run`."""

import sys

if __name__ == "__main__":
    from jobs.commands.cli import main  # here, since every worker imports this file too

    sys.exit(main(["run", *sys.argv[1:]]))
