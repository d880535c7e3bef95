# shellcheck shell=bash
# Sourced by the scripts in tools/ and .ci/: builds the extension and puts it in front of a PHP.
#
#   PHP_CONFIG          php-config of the PHP to use (or a leading --with-php-config=PATH option)
#   VOLTAIC_CONFIGURE   more options for configure, such as --enable-werror
#   CC, CFLAGS          as for configure
#
# Each combination of these has its own directory under build/.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
vendor=$root/php-tests/vendor

# shellcheck source=tools/lib/packages.sh
source "$root/tools/lib/packages.sh"

say() {
    echo "voltaic: $*" >&2
}

die() {
    say "$@"
    exit 1
}

# Runs a command, and shows its output only if it fails.
quietly() {
    local output
    output=$("$@" 2>&1 </dev/null) || {
        echo "$output" >&2
        die "failed: $*"
    }
}

# Runs a command while no other script works on the same thing: exclusively NAME COMMAND...
exclusively() {
    mkdir -p "$root/build"
    { flock 9 && "${@:2}" 9>&-; } 9>"$root/build/.$1.lock"
}

# Takes a leading --with-php-config=PATH off the arguments, and leaves the others in $arguments.
# shellcheck disable=SC2034
parse_arguments() {
    if [[ ${1-} == --with-php-config=* ]]; then
        PHP_CONFIG=${1#*=}
        shift
    fi
    arguments=("$@")
}

generate_configure() {
    [[ -x $root/configure && -f $root/Makefile.in ]] || quietly autoreconf -i "$root"
}

run_configure() {
    [[ ! -f $build/Makefile ]] || return 0
    say "building in ${build#"$root"/}"
    mkdir -p "$build"
    # shellcheck disable=SC2086 # A list of options.
    quietly env -C "$build" ../../configure --with-php-config="$php_config" ${VOLTAIC_CONFIGURE-}
}

# Sets $php_config, $php and $build, and configures that directory.
configure_build() {
    need_packages "${build_packages[@]}"
    php_config=$(command -v "${PHP_CONFIG:-php-config}") || die "cannot run ${PHP_CONFIG:-php-config}"
    php_config=$(realpath "$php_config")
    php=$("$php_config" --php-binary)
    local variant
    variant=$(cksum <<<"$php_config ${VOLTAIC_CONFIGURE-} ${CC-} ${CFLAGS-}")
    build=$root/build/php-$("$php_config" --version)-${variant%% *}
    exclusively autoreconf generate_configure
    exclusively "${build##*/}" run_configure
}

make_target() {
    exclusively "${build##*/}" quietly make -C "$build" -j"${VOLTAIC_JOBS:-$(nproc)}" "$@"
}

write_settings() {
    [[ ! -f $build/ini/voltaic.ini || $build/ini/voltaic.ini -ot $build/modules/voltaic.so ]] || return 0
    mkdir -p "$build/ini" "$build/bin"
    ln -sf "$php" "$build/bin/php"
    {
        # A PHP built from source has opcache beside it, but no settings that load it.
        if [[ -z $("$php_config" --ini-dir) && -f $("$php_config" --extension-dir)/opcache.so ]]; then
            "$php" -r 'echo extension_loaded("Zend OPcache") ? "" : "zend_extension=opcache\n";'
        fi
        echo "extension=\"$build/modules/voltaic.so\""
    } >"$build/ini/new"
    mv "$build/ini/new" "$build/ini/voltaic.ini"
}

# Builds the extension, and makes $php and its children load it.
use_extension() {
    configure_build
    make_target all
    exclusively "${build##*/}" write_settings
    # An empty entry stands for PHP's own directory of settings.
    [[ ${PHP_INI_SCAN_DIR-} == *":$build/ini"* ]] || export PHP_INI_SCAN_DIR=${PHP_INI_SCAN_DIR-}:$build/ini
    export PATH=$build/bin:$PATH
}

update_vendor() {
    cmp -s "$root/php-tests/composer.json" "$vendor/.installed-from" && return
    say "installing the Composer packages of php-tests/"
    quietly env COMPOSER_ALLOW_SUPERUSER=1 composer update --no-interaction --working-dir="$root/php-tests"
    cp "$root/php-tests/composer.json" "$vendor/.installed-from"
}

# The development dependencies: the originals, amphp's libraries, PHPUnit and the PHP linters.
need_vendor() {
    need_packages "${composer_packages[@]}"
    exclusively composer update_vendor
}

# Calls the function PREFIX_NAME for each name, going on after a failure: run_all PREFIX NAME...
run_all() {
    local name start failed=()
    for name in "${@:2}"; do
        declare -F "$1_$name" >/dev/null || die "no $1 named $name"
    done
    for name in "${@:2}"; do
        start=$SECONDS
        "$1_$name" & # As a job, because a condition would switch set -e off inside the function.
        if wait $!; then
            say "$name passed in $((SECONDS - start)) s"
        else
            say "$name FAILED"
            failed+=("$name")
        fi
    done
    ((${#failed[@]} == 0)) || die "failed: ${failed[*]}"
}
