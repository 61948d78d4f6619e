# shellcheck shell=bash disable=SC2034 # the paths are for the scripts that source this file
# What the tests of installations share. They work in a temporary folder; CMAKE names that tool.
set -euo pipefail

project=$(dirname "$(realpath "${BASH_SOURCE[0]}")")/project
checkout=$(realpath "$project/../../..")
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"

# An empty list of OpenCL drivers keeps PoCL's slow start out of this.
mkdir vendors
export XDG_CACHE_HOME="$folder/a cache" OCL_ICD_VENDORS="$folder/vendors"

fail() {
    echo "FAILED: $1"
    exit 1
}

quietly() {
    "$@" >log 2>&1 || fail "'$*' printed: $(cat log)"
}

# expect PREFIX TEXT COMMAND...: the command prints the text, and loads blasmux from PREFIX alone.
expect() {
    local output loaded
    rm -f loaded.*
    output=$(LD_DEBUG=files LD_DEBUG_OUTPUT="$folder/loaded" "${@:3}" 2>&1) || fail "$output"
    [[ $output == *"$2"* ]] || fail "'${*:3}' printed '$output', without '$2'"
    loaded=$(sed -n 's/.*calling init: \(.*blasmux.*\)/\1/p' loaded.* | xargs -rd '\n' realpath)
    [[ -n $loaded ]] || fail "'${*:3}' did not load blasmux"
    ! grep -vF "$1/" <<<"$loaded" || fail "'${*:3}' loaded files from outside $1"
}

# expect_users PREFIX FOLDER: the user's programs, as built in FOLDER, run on blasmux.
expect_users() {
    expect "$1" "7 10 15 22 on " "$2/user"
    if command -v gfortran >/dev/null; then
        expect "$1" "7 10 15 22 25 from Fortran" "$2/fortran_user"
    else
        echo "There is no gfortran, so the Fortran program is left out."
    fi
}

# use_installed PREFIX: builds and runs the user's programs through CMake and through pkg-config.
use_installed() {
    quietly "$CMAKE" -S "$project" -B with-cmake "-DCMAKE_PREFIX_PATH=$1"
    quietly "$CMAKE" --build with-cmake
    expect_users "$1" with-cmake

    local flags
    # shellcheck disable=SC2162 # pkg-config puts a backslash before a space
    read -a flags < <(pkg-config --cflags --libs blasmux)
    quietly "$CC" -std=c99 -Wall -Wextra -Wpedantic -Werror "$project/user.c" -o user "${flags[@]}" \
        "${@:2}"
    expect "$1" "7 10 15 22 on " ./user
    expect "$1" PASSED "$1/bin/blasmux" sample 64
}
