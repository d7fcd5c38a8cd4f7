import subprocess
import sys

from support import copy_of_the_code, nqueens, solutions

from nqueens_core.compiled.fingerprint import CODE_FINGERPRINT


def test_an_edit_to_a_callee_never_runs_stale_code(tmp_path):
    code, env = copy_of_the_code(tmp_path / "code"), {"NQUEENS_CACHE_DIR": str(tmp_path / "cache")}

    def run(out, exits=0):
        return nqueens(
            "run", "--max-n", 6, "--workers", 1, "--out", tmp_path / out, cwd=code, env=env, exits=exits
        ).stderr

    assert "Compiling" in run("first")
    assert "Compiling" not in run("warm")

    for index in (tmp_path / "cache").rglob("*.nbi"):
        index.write_bytes(index.read_bytes()[:30])
    assert "damaged; compiling again" in run("mended")
    assert solutions(tmp_path / "mended")[6] == 4

    lanes = code / "nqueens_core/compiled/lanes.py"
    lanes.write_text(lanes.read_text().replace("builder.cttz(words[0], I1(0))", "1 / 0"))
    assert "division by zero" in run("edited", exits=1)


def test_it_runs_where_no_cache_can_be_written(tmp_path):
    code = copy_of_the_code(tmp_path / "code")
    (tmp_path / "file").touch()
    env = {"NQUEENS_CACHE_DIR": str(tmp_path / "file" / "cache"), "PYTHONDONTWRITEBYTECODE": "1"}
    before = sorted(code.rglob("*"))
    nqueens("run", "--max-n", 6, "--workers", 1, "--out", tmp_path / "out", cwd=code, env=env)
    assert solutions(tmp_path / "out")[6] == 4
    assert sorted(code.rglob("*")) == before


def test_the_files_that_macos_tar_leaves_change_nothing(tmp_path):
    code = copy_of_the_code(tmp_path)
    (code / "nqueens_core/counting/._plan.py").write_bytes(b"\x00\x05\x16\x07\xb0\xff")
    program = "from nqueens_core.compiled.fingerprint import CODE_FINGERPRINT as code; print(code)"
    assert subprocess.check_output([sys.executable, "-c", program], cwd=code, text=True).strip() == CODE_FINGERPRINT
