# shellcheck shell=bash
# The Debian packages that each job needs, and how they get installed.
# shellcheck disable=SC2034 # The lists are read by the scripts that source this file.

build_packages=(autoconf automake gcc libc6-dev libevent-dev libtool make node-llhttp php-cli php-dev pkg-config)
composer_packages=(composer php-curl php-intl php-mbstring php-xml unzip)
test_packages=(
    curl libcmocka-dev libfcgi-bin php-amphp-amp php-apcu php-bcmath php-fpm php-sqlite3 php-xdebug procps prometheus
    redis-server valgrind wrk
)
server_packages=(
    mariadb-server memcached php-doctrine-dbal php-illuminate-database php-memcached php-mysql php-pgsql php-redis
    postgresql redis-server util-linux
)
lint_packages=(clang-format clang-tidy git libcmocka-dev php-parser shellcheck)
zts_packages=(
    debian-archive-keyring libcurl4-openssl-dev libpq-dev libsqlite3-dev libssl-dev libxml2-dev xz-utils zlib1g-dev
)
musl_packages=(musl-tools)
old_glibc_packages=(patchelf)
arm64_packages=(gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user)

as_root() {
    if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

apt_get() {
    as_root env DEBIAN_FRONTEND=noninteractive apt-get -q -y -o DPkg::Lock::Timeout=600 "$@"
}

stop_service() {
    [[ ! -d /run/systemd/system ]] || as_root systemctl disable --now "$1"
}

# The tests start their own servers and load APCu and Xdebug themselves, so undo what Debian switches on at installation.
switch_off() {
    case $1 in
    php-apcu | php-xdebug) as_root phpdismod "${1#php-}" ;;
    mariadb-server) stop_service mariadb ;;
    memcached | postgresql | prometheus | redis-server) stop_service "$1" ;;
    esac
}

install_packages() {
    local package
    apt_get update || true # One unreachable source must not stop an installation that the others can serve.
    apt_get install --no-install-recommends "$@" || return
    for package; do
        switch_off "$package" || return
    done
}

# Installs those of the named packages that are missing. Without dpkg, configure says what is missing.
need_packages() {
    command -v dpkg-query >/dev/null || return 0
    local package installed missing=()
    installed=$(dpkg-query -W -f '${db:Status-Status} ${Package};' "$@" 2>/dev/null || true)
    for package; do
        [[ ";$installed" == *";installed $package;"* ]] || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    say "installing ${missing[*]}"
    quietly install_packages "${missing[@]}"
}
