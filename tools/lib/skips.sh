# shellcheck shell=bash
# shellcheck disable=SC2034 # Read by the scripts that source this file.
skip_log_class='Voltaic\Tests\Support\SkipLog'

# Sums up the lines that this class has written: list_skips FILE
list_skips() {
    if [[ ! -s $1 ]]; then
        echo "Nothing was skipped."
        return
    fi
    echo "Skipped:"
    sort "$1" | awk -F '\t' '
        function print_reason() { if (count) printf "%6d  %s (%s)\n", count, reason, classes }
        $1 != reason { print_reason(); reason = $1; count = 0; classes = class = "" }
        $2 != class { classes = classes (class ? ", " : "") $2; class = $2 }
        { count++ }
        END { print_reason() }'
}
