"""Set up if need be, then start the dashboard. It takes the arguments of `bayeslab`."""

import os
import sys

from environment import PYTHON, prepare, run

if __name__ == "__main__":
    prepare(".")
    command = "import sys; from bayeslab.core.cli import main; sys.exit(main())"
    arguments = ["-P", "-c", command, *sys.argv[1:]]
    if os.name == "posix":
        os.execv(PYTHON, [str(PYTHON), *arguments])
    sys.exit(run(*arguments))
