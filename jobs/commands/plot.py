"""Draw the stored tables as PNG files."""

from argparse import ArgumentParser, Namespace

from jobs.arguments import make_writable_folder, require_extra
from jobs.commands import options as shared
from jobs.errors import DONE
from jobs.tables.folder import Tables
from nqueens_core.errors import InputError


def add_arguments(parser: ArgumentParser) -> None:
    shared.add_out(parser)


def execute(options: Namespace) -> int:
    require_extra("matplotlib", "plot", "plot")
    tables = Tables(options.out)
    if not any(tables.rows.values()):
        raise InputError(f"{options.out} holds no tables; `nqueens run` writes them")
    make_writable_folder(options.out)
    from jobs.reports.plots import figures

    for name, figure in figures(tables):
        figure.savefig(options.out / f"{name}.png", dpi=120)
        print(options.out / f"{name}.png")
    return DONE
