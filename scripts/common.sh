# shellcheck shell=bash disable=SC2034 # the lists are for the scripts that source this file
# What scripts/quickstart, scripts/test and .ci/run share. It moves to the top of the repository.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

# Debian's and Ubuntu's names. A package written NAME:COMMAND is not needed if the command exists.
BUILD_PACKAGES=(gcc:cc libc6-dev make:make cmake:cmake libopenblas0
    libclblast-dev ocl-icd-opencl-dev)
TEST_PACKAGES=(libcmocka-dev libblas3 libblas-test libblas64-test liblapack3 liblapack-test
    pocl-opencl-icd binutils:readelf libblis4-pthread gfortran:gfortran pkgconf:pkg-config
    default-jdk-headless:javac libjna-java libopenblas-dev junit5 libopenblas64-0)

step() {
    printf '\n== %s\n' "$*"
}

die() {
    echo "$(basename "$0"): $*" >&2
    exit 1
}

is_installed() {
    if [[ $1 == *:* ]]; then
        command -v "${1#*:}" >/dev/null
    else
        dpkg-query --show --showformat='${db:Status-Status}\n' "$1" 2>/dev/null |
            grep -x installed >/dev/null
    fi
}

install_missing() {
    local package missing=() as_root=()
    for package in "$@"; do
        is_installed "$package" || missing+=("${package%:*}")
    done
    ((${#missing[@]} > 0)) || return 0

    if ! command -v apt-get >/dev/null; then
        step "There is no apt-get here. If the build fails, install the likes of: ${missing[*]}"
        return 0
    fi
    if ((EUID != 0)); then
        command -v sudo >/dev/null || die "as root, run: apt-get install ${missing[*]}"
        as_root=(sudo)
    fi
    step "Installing ${missing[*]}"
    # One stale source of packages should not stop an installation from the others.
    "${as_root[@]}" apt-get -qq update || true
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get -qq install --no-install-recommends "${missing[@]}" ||
        die "could not install ${missing[*]}"
}

# build FOLDER [CMAKE OPTION]...
build() {
    step "Building in $1"
    cmake -S . -B "$@"
    cmake --build "$1" --parallel "$(nproc)"
}

# run_tests FOLDER [CTEST OPTION]...
run_tests() {
    step "Testing in $1"
    (cd "$1" && ctest --parallel "$(nproc)" --output-on-failure --no-tests=error "${@:2}")
}
