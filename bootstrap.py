"""Run a command in this project's own environment, which is installed first if need be.

    python3 bootstrap.py answerprobe run examples/quickstart.toml
    python3 bootstrap.py --extra browser answerprobe run examples/checkout.toml
    python3 bootstrap.py pytest

It needs only Python and pip. uv goes into .tools/ and the locked packages into .venv/, so it also
works where pip refuses to install into the system. Unless others are named, it installs the extra
`local`, for the embedded model.
"""

import os
import shutil
import signal
import ssl
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
TOOLS = ROOT / ".tools"


def installed_uv() -> str:
    if not shutil.which("uv", path=TOOLS / "bin"):
        print(f"Installing uv into {TOOLS}", file=sys.stderr)
        pip = [sys.executable, "-m", "pip", "install", "--quiet", "--upgrade"]
        # Either setting, if a user has it on, forbids --target.
        settings = os.environ | {"PIP_REQUIRE_VIRTUALENV": "0", "PIP_USER": "0"}
        subprocess.run([*pip, "--target", TOOLS, "uv>=0.13,<0.14"], env=settings, check=False)
    return shutil.which("uv", path=TOOLS / "bin") or sys.exit("pip could not install uv.")


def main(command: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("answerprobe needs Python 3.11 or newer.")
    extras = []
    while command[:1] == ["--extra"]:
        extras, command = extras + command[:2], command[2:]
    if not command:
        sys.exit(__doc__)
    # uv and the model hub's client bring their own lists, which lack a company's own authority.
    if authorities := ssl.get_default_verify_paths().cafile:
        os.environ.setdefault("SSL_CERT_FILE", authorities)
    os.environ.pop("VIRTUAL_ENV", None)
    options = ["--project", ROOT, "--python", sys.executable, "--locked"]
    options += extras or ["--extra", "local"]
    if command[0] == "answerprobe":
        options.append("--no-dev")
    uv = installed_uv()
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C is for the command to answer
    return subprocess.call([uv, "run", *options, "--", *command])


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
