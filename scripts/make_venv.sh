#!/usr/bin/env bash
# Makes .venv with the given Python, and on Debian or Ubuntu installs what that needs.
set -euo pipefail
# shellcheck source=scripts/apt.sh
. "$(dirname "$0")/apt.sh"
python=$1

[ -x .venv/bin/pip ] && exit
# Debian splits venv and the headers that rpy2 compiles against from its own Python.
if has_apt && [ "$(command -v "$python" || echo /usr/bin/python3)" = /usr/bin/python3 ]; then
    apt_install python3 python3-venv python3-dev
fi
if ! "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))'; then
    echo "pybiomark needs Python 3.11 or newer. Install one, and run: make PYTHON=python3.12" >&2
    exit 1
fi
"$python" -m venv .venv
