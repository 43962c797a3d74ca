"""Running the reference programs that `make setup-tests` installs."""

import os
import subprocess
import sys
from pathlib import Path

PEER_RSCRIPT = Path(sys.prefix, "peers", "bin", "Rscript")
"""A second R with bnlearn, varSelRF and pamr, which Debian does not package."""
WEKA_JAR = Path("/usr/share/java/weka.jar")


def rscript(code: str, *arguments: object, program: Path | str = "Rscript") -> str:
    """What plain R prints. `arguments` arrive as `commandArgs(TRUE)`."""
    done = subprocess.run(
        [program, "--vanilla", "-", *map(str, arguments)],
        input=code,
        capture_output=True,
        text=True,
        check=False,
        # Once rpy2 has started one R, these would send another to the first one's packages.
        env={k: v for k, v in os.environ.items() if not k.startswith(("R_", "LD_LIBRARY_PATH"))}
        if program == PEER_RSCRIPT
        else None,
    )
    if done.returncode:
        raise RuntimeError(f"R failed:\n{done.stderr}")
    return done.stdout
