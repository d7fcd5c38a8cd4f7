"""One module a subcommand, with `add_arguments` and `execute`. Its docstring is its help."""
