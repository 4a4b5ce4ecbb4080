"""Installs this checkout into .venv, at the versions in constraints.txt.

    python3 scripts/install.py [EXTRA...]

It needs only Python. It adds to .venv and never prunes it, and uv's cache makes a second install quick.
"""

import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PYTHON = ROOT / ".venv" / "bin" / "python"


def succeeds(*arguments: str, quiet: bool = False) -> bool:
    output = subprocess.DEVNULL if quiet else None
    return subprocess.run([PYTHON, "-m", *arguments], cwd=ROOT, stdout=output, stderr=output).returncode == 0


def make_environment() -> None:
    if PYTHON.exists() and succeeds("uv", "--version", quiet=True):
        return
    if subprocess.run([sys.executable, "-m", "venv", str(ROOT / ".venv")]).returncode:
        sys.exit("Couldn't make .venv. On Debian and Ubuntu, install the package python3-venv first.")
    if not succeeds(
        "pip", "install", "--quiet", "--disable-pip-version-check", "-c", "constraints.txt", "uv"
    ):
        sys.exit("Couldn't install uv. Check that pip can reach its package index.")


def share_pip_settings() -> None:
    """uv reads none of pip's settings, but a machine behind a mirror needs these two."""
    for setting, variable in (("index-url", "UV_DEFAULT_INDEX"), ("cert", "SSL_CERT_FILE")):
        command = [str(PYTHON), "-m", "pip", "config", "get", f"global.{setting}"]
        configured = subprocess.run(command, capture_output=True, text=True).stdout.strip()
        if value := os.environ.get("PIP_" + setting.upper().replace("-", "_")) or configured:
            os.environ.setdefault(variable, value)


def install(extras: list[str], *options: str) -> bool:
    project = f".[{','.join(extras)}]" if extras else "."
    return succeeds(
        "uv", "pip", "install", "--python", str(PYTHON), "-c", "constraints.txt", "-e", project, *options
    )


def install_semantic() -> bool:
    # On Linux the default torch brings gigabytes of CUDA, which the small models here don't need.
    if sys.platform == "linux" and "UV_TORCH_BACKEND" not in os.environ:
        print("Installing the CPU build of torch.", flush=True)
        if install(["semantic"], "--torch-backend", "cpu"):
            return True
        print("The CPU build of torch can't be had here. Installing the default build instead.", flush=True)
    return install(["semantic"])


def compile_what_runs(extras: list[str]) -> None:
    """Compiling every package takes minutes. Importing compiles just the parts that are used."""
    modules = [
        "beliefgraph.server.app",
        "beliefgraph.cli.app",
        "rich.table",
        *(["sentence_transformers"] * ("semantic" in extras)),
    ]
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": ""}
    subprocess.run([PYTHON, "-m", "compileall", "-q", ROOT / "engine"])
    subprocess.run([PYTHON, "-c", f"import {', '.join(modules)}"], env=environment)


def main(extras: list[str]) -> None:
    make_environment()
    share_pip_settings()
    light = [extra for extra in extras if extra != "semantic"]
    if not install(light) or ("semantic" in extras and not install_semantic()):
        sys.exit("Couldn't install the dependencies: see above.")
    compile_what_runs(extras)


if __name__ == "__main__":
    main(sys.argv[1:])
