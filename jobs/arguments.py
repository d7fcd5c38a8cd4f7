"""Checks on the arguments of the batch functions. Each raises `InputError` in words that name the argument."""

import math
import os
import tempfile
from importlib.util import find_spec
from numbers import Real
from pathlib import Path
from typing import SupportsIndex

from nqueens_core.errors import InputError
from nqueens_core.limits import whole_number

Folder = str | os.PathLike[str]

DEFAULT_OUT = "results"


def in_range(value: SupportsIndex, name: str, least: int, most: float = math.inf) -> int:
    number = whole_number(value, name)
    if number < least:
        raise InputError(f"{name} must be {least} or more, not {number}", name)
    if number > most:
        raise InputError(f"{name} is {number:,}, past the limit of {most:,}", name)
    return number


def positive(value: object, name: str) -> float:
    if not (isinstance(value, Real) and 0 < float(value) < math.inf):
        raise InputError(f"{name} must be a positive number, not {value!r}", name)
    return float(value)


def path(value: Folder, name: str = "a folder or file") -> Path:
    try:
        return Path(os.path.expanduser(value))
    except TypeError:
        raise InputError(f"{name} must be a path, not {value!r}") from None


def make_writable_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        # Systems differ in the error that they give below a file, so the cause is looked up.
        file = next(filter(os.path.isfile, (folder, *folder.parents)), None)
        cause = f"{file} is a file, not a folder" if file else error.strerror
        raise InputError(f"cannot write to {folder}: {cause}") from None


def require_extra(module: str, extra: str, purpose: str) -> None:
    if find_spec(module) is None:
        raise InputError(f"{purpose} needs the {extra} extra: in the project's folder, pip install '.[{extra}]'")
