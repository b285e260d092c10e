# shellcheck shell=sh
# What the installation's tests share. Each script works in a temporary folder, outside the checkout.
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work" || exit
unset LD_LIBRARY_PATH MAKEFLAGS

skip() { echo "$1" >"$work/skipped" && exit 0; }

# Unlike !, it stops a shell that has -e.
fails() { if "$@"; then return 1; fi; }

# Calls each function that is named. None is run as a condition, where the shell would ignore -e.
run_cases() {
    set +e
    status=0
    for name; do
        rm -f skipped
        (set -ex; "$name") >log 2>&1
        case $? in
        0) if [ -f skipped ]; then echo "$name ... skipped '$(cat skipped)'"; else echo "$name ... ok"; fi ;;
        *) echo "$name ... FAILED" && cat log && status=1 ;;
        esac
    done
    exit $status
}
