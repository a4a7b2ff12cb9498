"""Makes the project's virtual environment in .venv. Needs nothing but the standard library."""

from __future__ import annotations

import hashlib
import io
import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
FOLDER = ROOT / ".venv"
PYTHON = FOLDER / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def prepare(requirement: str) -> None:
    """Install `.` or `.[dev]`, unless that was done for the present lists of dependencies."""
    if sys.version_info < (3, 15):
        sys.exit("BayesLab needs Python 3.15 or newer. / BayesLab 需要 Python 3.15 或更高版本。")
    lists = b"".join((ROOT / name).read_bytes() for name in ("requirements.txt", "pyproject.toml"))
    digest = hashlib.sha256(lists + os.fsencode(ROOT)).hexdigest()
    stamp = FOLDER / ("installed-dev" if "dev" in requirement else "installed")
    is_current = _has_this_python()
    if is_current and stamp.exists() and stamp.read_text() == digest:
        return
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    print("Installing into .venv; this is needed once. / 正在安装到 .venv，只需一次。", flush=True)
    venv.create(FOLDER, clear=not is_current, with_pip=True, symlinks=os.name != "nt")
    if run("-m", "pip", "install", "--quiet", "--editable", requirement):
        sys.exit("The installation failed; see above. / 安装失败，原因见上。")
    stamp.write_text(digest)


def _has_this_python() -> bool:
    """An environment that another version of Python made has to be made again."""
    check = f"import sys; sys.exit(sys.version_info[:2] != {sys.version_info[:2]})"
    return PYTHON.exists() and subprocess.call([PYTHON, "-c", check]) == 0


def run(*arguments: str) -> int:
    """Run the environment's Python in the project's folder."""
    try:
        return subprocess.call([PYTHON, *arguments], cwd=ROOT)
    except KeyboardInterrupt:
        return 130


def find_browser() -> str | None:
    """The browser for tests and benchmarks; None leaves the choice to Playwright."""
    names = ("chromium", "chromium-browser", "google-chrome", "chrome", "msedge")
    return os.environ.get("BAYESLAB_BROWSER") or next(filter(None, map(shutil.which, names)), None)
