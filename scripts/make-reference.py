#!/usr/bin/env python3
"""make-reference.py [-]: writes docs/reference.md, or standard output, from the public headers.

A header is a comment that describes it, and then paragraphs. A paragraph is declarations under an optional comment, or
a comment alone, which is a heading. Inside a comment, an indented paragraph is a sample or a table.
"""
import re
import sys
import textwrap
from pathlib import Path
from typing import Iterator, NamedTuple

ROOT = Path(__file__).resolve().parents[1]
HEADERS = ROOT / "include/oclet"
WIDTH = 116

# What serves only the compiler.
MARKERS = r"OCLET_(?:API|COLD|NODISCARD|BEGIN_DECLS|END_DECLS|PRINTF\([^)]*\))"
NOISE = re.compile(rf"^#(?:include|if|el|endif|pragma).*\n|^#define (?:OCLET_\w+_H$|CL_|\w+_\b|{MARKERS}).*\n"
                   r"|^ *(?:/\*|//) (?:clang-format|NOLINT).*\n", re.M)
COMMENT = r"/\*.*?\*/"
PARAGRAPH = re.compile(rf"(?:^({COMMENT})\n)?((?:^(?!/\*)[^\n]*\{{\n.*?^\}}[^\n]*\n|^(?!/\*)[^\n]+\n)*)", re.M | re.S)
NAMES = re.compile(r"^#define (\w+)|^typedef [^{(\n]*?(\w+);|^\} (\w+);|^typedef [^(\n]*\(\*(\w+)\)"
                   r"|^typedef .*\} (\w+);|^(?!typedef)\w[^(\n]*?(\w+)\(", re.M)


class Entry(NamedTuple):
    comment: str
    code: str
    names: list[str]


class Header(NamedTuple):
    name: str
    comment: str
    entries: list[Entry]


def uncomment(comment: str) -> str:
    return re.sub(r"^ \*(?: |$)", "", comment[3:-2].rstrip(), flags=re.M)


def tidy_function(found: re.Match[str]) -> str:
    line = " ".join(re.sub(MARKERS, "", found[0]).split()).replace(" ;", ";")
    unbreakable = re.sub(r"(?<!,) ", "\0", line)
    return textwrap.fill(unbreakable, WIDTH, subsequent_indent=" " * (line.index("(") + 1)).replace("\0", " ")


def tidy(code: str) -> str:
    code = re.sub(r"^OCLET_API[^;]*;", tidy_function, code, flags=re.M)
    code = re.sub(rf"^{MARKERS}\n", "", code, flags=re.M)
    # How a macro works is no part of the API, but a constant's value is.
    code = re.sub(r"^(#define \w+(?:\([^)]*\)|(?= oclet_))).*", r"\1", code, flags=re.M)
    return re.sub(r"^(#define .*\n)\1", r"\1", code, flags=re.M).strip()  # one for C and one for C++


def read(name: str) -> Header:
    text = NOISE.sub("", (HEADERS / name).read_text(encoding="utf-8").replace("\\\n", ""))
    first, *rest = [(uncomment(comment), tidy(code)) for comment, code in PARAGRAPH.findall(text) if comment or code]
    entries = [Entry(comment, code, ["".join(groups) for groups in NAMES.findall(code)]) for comment, code in rest]
    return Header(name, first[0], [entry for entry in entries if entry.comment or entry.code])


def includes(name: str) -> list[str]:
    return re.findall(r"^#include <oclet/(\w+\.h)>", (HEADERS / name).read_text(encoding="utf-8"), re.M)


def core_headers() -> list[str]:
    """In the order of oclet.h. One that it does not name follows the first that includes it."""
    named = includes("oclet.h")
    order = [each for name in named for each in [name, *(other for other in includes(name) if other not in named)]]
    return list(dict.fromkeys(order))


def anchor(name: str) -> str:
    """Anchors have no case, and OCLET_LAUNCH is not oclet_launch."""
    return f"macro-{name.lower()}" if name.isupper() else name.replace(".", "")


def link(name: str) -> str:
    return f"[`{name}`](#{anchor(name)})"


def heading(names: list[str]) -> str:
    title = ", ".join(names if len(names) <= 3 else [names[0], "..."])
    anchors = "".join(f'<a id="{anchor(name)}"></a>' for name in names if anchor(name) != title)
    return f"{anchors}\n\n### {title}"


def as_prose(paragraph: str, targets: set[str]) -> str:
    def mark_up(found: re.Match[str]) -> str:
        word = found[0].strip("`")
        if word in targets:
            return link(word)
        return f"\\{word}" if len(found[0]) == 1 else f"`{word}`"

    marked = r"`[^`]*`|<\w+/[\w.]+>|\b\w+\.h\b|\$?\b(?:oclet|OCLET|CL|GL|cl|)_[\w*]+(?:\([^)]*\)|=\w+)?|[*<>$]"
    return re.sub(marked, mark_up, paragraph)


def as_markdown(comment: str, targets: set[str]) -> Iterator[str]:
    for paragraph in re.split(r"\n\n(?! )|(?<=[.:])\n\n", comment) if comment else []:
        if paragraph.startswith("    ") and re.search(r";( +//.*)?$|\}$", paragraph, re.M):
            yield f"```c\n{textwrap.dedent(paragraph)}\n```"
        elif re.search(r"^  ", paragraph, re.M):
            yield f"```text\n{textwrap.dedent(paragraph)}\n```"
        else:
            yield as_prose(paragraph, targets)


def section(header: Header, targets: set[str]) -> Iterator[str]:
    yield f"## {header.name}"
    yield from as_markdown(header.comment, targets)
    for entry in header.entries:
        if not entry.code:
            yield f"**{as_prose(entry.comment, targets)}**"
            continue
        yield heading(entry.names)
        yield f"```c declaration\n{entry.code}\n```"
        yield from as_markdown(entry.comment, targets - set(entry.names))


def contents(headers: list[Header]) -> str:
    rows = ["| Header | Functions and macros |", "|---|---|"]
    for header in headers:
        calls = [name for entry in header.entries for name in entry.names if f"{name}(" in entry.code]
        rows.append(f"| {link(header.name)} | {', '.join(map(link, calls))} |")
    return "\n".join(rows)


def reference() -> str:
    core = core_headers()
    others = sorted({path.name for path in HEADERS.glob("*.h")} - {"oclet.h", *core})
    headers = [read(name) for name in core + others]
    targets = {header.name for header in headers}
    targets |= {name for header in headers for entry in header.entries for name in entry.names}
    parts = [
        "# Reference",
        "`make reference` makes this page from [the headers](../include/oclet). `<oclet/oclet.h>` includes "
        f"all\nof them but {', '.join(map(link, others))}.",
        contents(headers),
        *(part for header in headers for part in section(header, targets)),
    ]
    return "\n\n".join(part.strip("\n") for part in parts) + "\n"


if __name__ == "__main__":
    if sys.argv[1:] == ["-"]:
        sys.stdout.buffer.write(reference().encode())
    elif sys.argv[1:]:
        sys.exit(__doc__)
    else:
        (ROOT / "docs/reference.md").write_bytes(reference().encode())
