"""Set up if need be, then start the dashboard. Options such as --server.port go to Streamlit."""

import os
import sys

from environment import PYTHON, ROOT, prepare, run

if __name__ == "__main__":
    prepare(".")
    arguments = ["-m", "streamlit", "run", str(ROOT / "app.py"), *sys.argv[1:]]
    if os.name == "posix":
        os.execv(PYTHON, [str(PYTHON), *arguments])
    sys.exit(run(*arguments))
