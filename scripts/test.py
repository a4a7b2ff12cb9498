"""Set up if need be, a browser included, then run the tests. Arguments go to pytest."""

import os
import shutil
import subprocess
import sys

from environment import find_browser, prepare, run


def install_browser() -> None:
    """Debian's Chromium where this user may install it; otherwise Playwright's own."""
    if shutil.which("apt-get") and os.geteuid() == 0:
        subprocess.call(["apt-get", "update", "-qq"])
        subprocess.call(["apt-get", "install", "-qq", "-y", "chromium", "fonts-noto-cjk"])
    if not find_browser() and run("-m", "playwright", "install", "chromium"):
        sys.exit("No browser could be installed. Set BAYESLAB_BROWSER to Chromium, Chrome or Edge.")


if __name__ == "__main__":
    prepare(".[dev]")
    if not find_browser():
        install_browser()
    sys.exit(run("-m", "pytest", "--numprocesses=2", "--dist=loadfile", *sys.argv[1:]))
