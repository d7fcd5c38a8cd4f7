import os
import shutil
from pathlib import Path

import pytest

pytest.register_assert_rewrite("support")
os.environ.setdefault("NQUEENS_CACHE_DIR", str(Path(__file__).parent.parent / ".pytest_cache" / "kernels"))


@pytest.fixture(scope="session")
def counted_once(tmp_path_factory):
    from support import nqueens

    folder = tmp_path_factory.mktemp("counted")
    nqueens("run", "--max-n", 8, "--out", folder)
    nqueens("run", "--min-n", 12, "--max-n", 12, "--method", "color-split", "--out", folder)
    return folder


@pytest.fixture
def counted(counted_once, tmp_path):
    """A folder with n = 1..8 by first-row and n = 12 by color-split."""
    return shutil.copytree(counted_once, tmp_path / "counted")
