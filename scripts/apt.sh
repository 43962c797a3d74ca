# shellcheck shell=bash
# Sourced by the set-up scripts: installing Debian and Ubuntu packages.

has_apt() {
    command -v apt-get >/dev/null && command -v dpkg-query >/dev/null
}

as_root() {
    if [ "$(id -u)" = 0 ]; then
        "$@"
    elif command -v sudo >/dev/null; then
        sudo "$@"
    else
        echo "This needs root, and there is no sudo. Ask an administrator to run: $*" >&2
        return 1
    fi
}

# Installs those of the named packages that are missing, and does nothing if none is.
apt_install() {
    local package missing=()
    for package in "$@"; do
        if [ "$(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null)" != installed ]; then
            missing+=("$package")
        fi
    done
    [ ${#missing[@]} = 0 ] && return
    echo "Installing with apt: ${missing[*]}"
    # One unreachable source fails the update, though the packages may be in another.
    as_root apt-get update -qq || true
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
        "${missing[@]}" >/dev/null
}
