#!/bin/sh
# install_test.sh BUILD: installs BUILD into a temporary folder and uses it as another project would.
# CMakeLists.txt names the tools and folders in the environment.
# shellcheck disable=SC2046,SC2086,SC2317,SC1091,SC2154 # flags are split on purpose, and common.sh calls the cases
set -eu

here=$(cd "${0%/*}" && pwd)
. "$here/common.sh"
examples=$here/../../examples

# Away from the configured prefix, so any path that was built in leads nowhere. Naming the one component spares the
# manifest of a real installation.
DESTDIR=$work/root "$CMAKE" --install "$1" --component Unspecified >"$work/log"
bin=$work/root$BINDIR lib=$work/root$LIBDIR include=$work/root$INCLUDEDIR
export PKG_CONFIG_PATH="$lib/pkgconfig"

needs() { "$READELF" -d "$1" | grep -q "NEEDED.*$2"; }
lacks() { fails needs "$@"; }
run_saxpy() { (cd "$examples" && "$work/$1") | grep 'results are right'; }

find_package_shared_and_static() {
    "$CMAKE" -S "$here/consumer" -B consumer -Doclet_DIR="$lib/cmake/oclet" -DCMAKE_INCLUDE_PATH="$OPENCL_HEADERS"
    "$CMAKE" --build consumer
    needs consumer/shared liboclet
    lacks consumer/static liboclet
    run_saxpy consumer/shared
    run_saxpy consumer/static
    for part in $PARTS; do
        lacks "consumer/${part}_static" liboclet
        "consumer/$part"
        "consumer/${part}_static"
    done
}

compile_saxpy() { "$CC" $CFLAGS -isystem "$OPENCL_HEADERS" "$examples/saxpy.c" $("$PKG_CONFIG" --cflags oclet) "$@"; }

pkg_config_shared() {
    compile_saxpy -o shared $("$PKG_CONFIG" --libs oclet) -Wl,-rpath,"$lib"
    needs shared liboclet
    run_saxpy shared
}

meson_finds_it() {
    command -v meson || skip "there is no meson"
    mkdir mesonic
    cp "$examples/saxpy.c" mesonic/app.c
    # shellcheck disable=SC2016 # the backquotes are Markdown's
    sed -n '/^```meson/,/^```$/{/^```$/q;/```/!p}' "$here/../../docs/installing.md" >mesonic/meson.build
    env LDFLAGS="$CFLAGS" CFLAGS="$CFLAGS -isystem $OPENCL_HEADERS" meson setup mesonic/build mesonic
    meson compile -C mesonic/build
    run_saxpy mesonic/build/app
}

# The C library stays shared, as drivers need it.
pkg_config_static() {
    compile_saxpy -o static $("$PKG_CONFIG" --static --libs oclet | sed 's/-loclet/-l:liboclet.a/')
    lacks static liboclet
    run_saxpy static
}

a_fully_static_program_is_told_why_it_cannot_run() {
    [ -z "$CFLAGS" ] || skip "sanitizers cannot be linked with -static"
    for flag in -static -static-pie; do
        compile_saxpy -o whole -fPIE $flag $("$PKG_CONFIG" --static --libs oclet)
        (cd "$examples" && fails "$work/whole") 2>said
        grep 'linked with -static.*liboclet.a' said
    done
}

# A program built against 0.1 asks for liboclet.so.0.
sonames_have_the_minor_version() {
    version=$("$PKG_CONFIG" --modversion oclet)
    for library in "$lib"/liboclet*.so; do
        "$READELF" -d "$library" | grep SONAME | grep -F "[${library##*/}.${version%.*}]"
        [ ! -e "$library.0" ]
    done
}

optional_parts_by_pkg_config() {
    for part in $PARTS; do
        compile="$CC $CFLAGS -isystem $OPENCL_HEADERS $here/consumer/$part.c $("$PKG_CONFIG" --cflags "oclet-$part")"
        $compile -o shared $("$PKG_CONFIG" --libs "oclet-$part") -Wl,-rpath,"$lib"
        $compile -o static $("$PKG_CONFIG" --static --libs "oclet-$part" | sed -E 's/-l(oclet[-a-z]*)/-l:lib\1.a/g')
        lacks static liboclet
        ./shared
        ./static
    done
}

# AddressSanitizer adds symbols of its own.
exports() { "$NM" --defined-only "$@" | awk 'NF == 3 && $3 !~ /^_+(odr_)?asan/ { print $3 }' | sort; }

exports_are_exactly_the_api() {
    "$CC" -E -P -I"$include" -isystem "$OPENCL_HEADERS" "$include"/oclet/*.h "$include/oclet/detail/wrapper.h" |
        tr '\n;' ' \n' | grep 'visibility("default")' | grep -oE '\boclet_[a-z0-9_]+\(' | tr -d '(' | sort -u >declared
    grep -qx oclet_launch declared
    exports -D "$lib"/liboclet*.so | diff declared -
    exports -g "$lib"/liboclet*.a | diff declared -
}

library_does_not_link_to_opencl() {
    needs "$lib/liboclet.so" 'libc\.'
    lacks "$lib/liboclet.so" OpenCL
}

headers_compile_alone() {
    for header in "$include"/oclet/*.h; do
        name=${header##*/}
        printf '#include <oclet/%s>\n#include <oclet/%s>\n' "$name" "$name" >"alone_$name.c"
    done
    strict="-fsyntax-only -Wall -Wextra -Wconversion -Wshadow -Wundef -pedantic-errors -Werror"
    "$CC" -std=c11 $strict -I"$include" -isystem "$OPENCL_HEADERS" alone_*.c
    "$CXX" -std=c++17 -x c++ $strict -I"$include" -isystem "$OPENCL_HEADERS" alone_*.c
    printf '#include "%s"\n' "$include"/oclet/*.hpp |
        "$CXX" -std=c++20 -x c++ $strict -I"$include" -idirafter "$OPENCL_HEADERS" -
}

tool_finds_its_library() {
    [ "$WITH_TOOL" = 1 ] || skip "the tool is not built"
    ldd "$bin/oclet" | grep "liboclet.* => $work/root"
    [ "$("$bin/oclet" --version)" = "oclet $("$PKG_CONFIG" --modversion oclet)" ]
    "$bin/oclet" devices | grep '(default)'
}

run_cases find_package_shared_and_static pkg_config_shared pkg_config_static optional_parts_by_pkg_config \
    meson_finds_it a_fully_static_program_is_told_why_it_cannot_run sonames_have_the_minor_version \
    exports_are_exactly_the_api library_does_not_link_to_opencl headers_compile_alone tool_finds_its_library
