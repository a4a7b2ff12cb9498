"""LibreOffice, as a second reader of the files that BayesLab writes."""

import shutil
import subprocess
from pathlib import Path

import pytest


def converted(folder, files, suffix):
    """Each of the files, given by name, as LibreOffice opens it and saves it again."""
    if not (program := shutil.which("soffice") or shutil.which("libreoffice")):
        pytest.skip("LibreOffice is not installed")
    if (
        any(name.endswith(".docx") for name in files)
        and not Path(program).resolve().with_name("swriter").exists()
    ):
        pytest.skip("LibreOffice has no Writer here")
    for name, data in files.items():
        (folder / name).write_bytes(data)
    profile, target = f"-env:UserInstallation={(folder / 'profile').as_uri()}", folder / suffix
    command = [program, profile, "--headless", "--convert-to", suffix, "--outdir", target, *files]
    subprocess.run(command, cwd=folder, check=True, capture_output=True, timeout=300)
    return [(target / name).with_suffix(f".{suffix}") for name in files]
