#!/bin/sh
# write-page.sh OUTPUT TOOL...: writes the man page from what the tool's --help prints, and adds ending.1.
set -eu
output=$1
shift
here=$(dirname "$0")

version=$("$@" --version)
overview=$("$@" --help)
{
    printf '.TH OCLET 1 "" "%s" "User Commands"\n.SH NAME\noclet \\- run OpenCL kernels\n' "$version"
    printf '%s\n' "$overview" | awk -v overview=1 -f "$here/help-to-man.awk"
    for command in $(printf '%s\n' "$overview" | sed -n 's/^  \([a-z]*\)   *[a-z].*/\1/p'); do
        help=$("$@" "$command" --help)
        printf '.SH "OCLET %s"\n' "$(echo "$command" | tr '[:lower:]' '[:upper:]')"
        printf '%s\n' "$help" | awk -f "$here/help-to-man.awk"
    done
    cat "$here/ending.1"
} >"$output.new"
mv "$output.new" "$output"
