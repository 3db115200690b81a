# shellcheck shell=bash disable=SC2034
# What ./dev needs from the system, and how it gets it. Sourced from the project's root.

libraries=(
    libarchive-dev libblkid-dev libcsv-dev libcurl4-openssl-dev libicu-dev libjansson-dev libjson-c-dev
    libmicrohttpd-dev libmount-dev libnvme-dev libpango1.0-dev librsvg2-dev libsodium-dev libsqlite3-dev
    libsimdjson-dev libsystemd-dev liburing-dev libuv1-dev libxlsxwriter-dev libxxhash-dev libyaml-dev
    libzstd-dev zlib1g-dev
    libminizip-dev # libxlsxwriter-dev of Debian 13 needs it, but does not bring it
)
build_tools=(build-essential cmake ninja-build pkg-config nodejs libboost-dev)
build_packages=(
    "${build_tools[@]}" "${libraries[@]}"
    fonts-liberation btrfs-progs e2fsprogs exfatprogs ntfs-3g smartmontools xfsprogs
)
packaging_packages=(dpkg-dev file)
unit_packages=(libcmocka-dev libfuse3-dev)
e2e_packages=("${packaging_packages[@]}" fdisk git groff-base openssl sqlite3 systemd)
browser_packages=(chromium)
firefox_packages=(firefox-esr)
vm_packages=(busybox cpio fdisk kmod qemu-system-x86)
bench_packages=(chromium fio libfuse3-dev sqlite3)
lint_packages=("${unit_packages[@]}" clang-format clang-tidy git shellcheck)
clang_packages=(clang libclang-rt-dev)

as_root() {
    if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

on_debian() {
    grep -qx ID=debian /etc/os-release
}

is_installed() {
    dpkg-query -Wf '${db:Status-Status}\n' "$1" 2>/dev/null | grep -x installed >/dev/null
}

install_packages() {
    local missing=() package
    for package in "$@"; do
        is_installed "$package" || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    echo "Installing ${missing[*]}"
    as_root apt-get update -qq
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq --yes --no-install-recommends --no-remove \
        "${missing[@]}"
}

# CMake names the libraries that are missing.
require_programs() {
    local missing=() need
    for need in 'cc (GCC 12 or Clang 14)' 'c++ (likewise)' 'cmake 3.20' ninja pkg-config 'node 18.19' npm; do
        command -v "${need%% *}" >/dev/null || missing+=("$need")
    done
    ((${#missing[@]})) || return 0
    echo "Install these programs, in these versions or later:" >&2
    printf '  %s\n' "${missing[@]}" >&2
    return 1
}

# set_up [DEBIAN-PACKAGE...]
set_up() (
    # Another ./dev may be installing, as in CI.
    exec 9<dev
    flock 9
    if on_debian; then
        install_packages "${build_packages[@]}" "$@"
        # Some builds of nodejs bring their own npm, and conflict with Debian's.
        command -v npm >/dev/null || install_packages npm
    else
        require_programs
        (($# == 0)) || echo "This command also needs what Debian calls: $*"
    fi
    if [[ ! node_modules/.package-lock.json -nt package-lock.json ]]; then
        npm ci --no-audit --no-fund --loglevel=error
    fi
)
