# Installs what the checks need on a Debian machine that has Rust, Python 3.11 and a C compiler.
# Sourced by .ci/run. Each function does nothing when its tool is already there.

export TOOLSCORE_CACHE="${TOOLSCORE_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/toolscore-ci}"
export PATH="$TOOLSCORE_CACHE/python/bin:$TOOLSCORE_CACHE/node/bin:$PATH"

need_python_tools() {
    local venv="$TOOLSCORE_CACHE/python"
    cmp -s .ci/requirements.txt "$venv/requirements.txt" && return
    [ -x "$venv/bin/pip" ] || python3 -m venv "$venv"
    "$venv/bin/pip" install --quiet --disable-pip-version-check -r .ci/requirements.txt
    cp .ci/requirements.txt "$venv/requirements.txt"
}

need_node() {
    need_conda_package node nodejs=22
}

need_debian_packages() {
    dpkg --status "$@" >/dev/null 2>&1 && return
    local as_root=(env DEBIAN_FRONTEND=noninteractive)
    [ "$(id -u)" = 0 ] || as_root=(sudo "${as_root[@]}")
    "${as_root[@]}" apt-get -qq update
    "${as_root[@]}" apt-get -qq install --no-install-recommends "$@" >/dev/null
}

# Lets `cargo -Zbuild-std` build the standard library, for targets that conda-forge has none for.
need_std_source() {
    need_conda_package rust-src "rust-src=$(rustc --version | cut -d' ' -f2)"
    export RUSTC_BOOTSTRAP=1
    export __CARGO_TESTS_ONLY_SRC_ROOT="$TOOLSCORE_CACHE/rust-src/lib/rustlib/src/rust/library"
}

# need_conda_package FOLDER SPEC
need_conda_package() {
    local prefix="$TOOLSCORE_CACHE/$1" spec=$2
    [ -e "$prefix/.installed-$spec" ] && return
    need_micromamba
    micromamba create --quiet --yes --root-prefix "$TOOLSCORE_CACHE/conda" --prefix "$prefix" \
        --override-channels --channel conda-forge "$spec"
    touch "$prefix/.installed-$spec"
}

need_micromamba() {
    local prefix="$TOOLSCORE_CACHE/micromamba"
    PATH="$PATH:$prefix/bin"
    command -v micromamba >/dev/null && return
    need_python_tools
    "$TOOLSCORE_CACHE/python/bin/python" .ci/get_micromamba.py "$prefix"
}
