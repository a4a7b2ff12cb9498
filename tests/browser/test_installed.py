"""Built as a wheel, installed, and started from another folder."""

import shutil
import socket
import subprocess
import sys
import zipfile

import pytest

import harness
from actions import verdict
from environment import ROOT

SHIPPED = ("app.py", "core", "ui", "pages", "data", ".streamlit")
PIP = (sys.executable, "-m", "pip", "--quiet")
COMMAND = (sys.executable, "-c", "import sys; from bayeslab.core.cli import main; sys.exit(main())")


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    leftovers = shutil.ignore_patterns(
        ".venv", ".git", "build", "*.egg-info", "__pycache__", ".*_cache"
    )
    source = shutil.copytree(ROOT, folder / "source", ignore=leftovers)
    subprocess.run(
        [*PIP, "wheel", "--no-deps", "--no-build-isolation", "-w", folder, source], check=True
    )
    return next(folder.glob("*.whl"))


def test_the_wheel_holds_the_product_and_nothing_else(wheel):
    paths = (path for name in SHIPPED for path in [ROOT / name, *(ROOT / name).rglob("*")])
    files = (path for path in paths if path.is_file() and "__pycache__" not in path.parts)
    with zipfile.ZipFile(wheel) as archive:
        shipped = {name for name in archive.namelist() if ".dist-info/" not in name}
    assert shipped == {f"bayeslab/{path.relative_to(ROOT).as_posix()}" for path in files}


def test_the_installed_command_starts_a_safe_dashboard(wheel, visit, tmp_path, monkeypatch):
    site, work = tmp_path / "site", tmp_path / "work"
    subprocess.run([*PIP, "install", "--no-deps", "--target", site, wheel], check=True)
    monkeypatch.setenv("PYTHONPATH", str(site))
    (work / "core").mkdir(parents=True)  # a student's own package must not get in the way
    (work / "core" / "__init__.py").write_text("raise SystemExit(1)")
    where = "from bayeslab.core.cli.dashboard import APP; print(APP)"
    assert str(site) in subprocess.check_output([sys.executable, "-c", where], cwd=work, text=True)

    with harness.serve(COMMAND, work) as address:
        assert verdict(visit("/classify", server=address)).startswith("(175, 55) is male")
        with socket.socket() as other:  # a server on every interface would answer here too
            other.settimeout(2)
            assert other.connect_ex(("127.0.0.2", address.port)) != 0
