# Turns one --help text into roff. An indented line with a gap of two spaces is a term and its meaning, and a line that
# is indented further carries that on. The usage, and any other indented line, keep their shape.

function escaped(text) {
    gsub(/\\/, "\\e", text)
    gsub(/-/, "\\-", text)
    gsub(/'/, "\\(aq", text)
    return "\\&" text
}

function enter(next_block) {
    if (block == next_block)
        return
    if (block == "verbatim")
        print ".EE\n.RE"
    if (next_block == "verbatim")
        print ".PP\n.RS 4\n.EX"
    if (next_block == "prose")
        print ".PP"
    block = next_block
}

NR == 1 { in_usage = 1; if (overview) print ".SH SYNOPSIS" }
in_usage && /^$/ { in_usage = 0; if (overview) print ".SH DESCRIPTION"; next }
in_usage { sub(/^(Usage:)? */, ""); print "\\fB" escaped($0) "\\fR\n.br"; next }

/^$/ { enter(""); next }
/^[A-Z][a-z]*:$/ { enter(""); sub(/:$/, ""); print ".SS " $0; next }
block == "terms" && /^      / { sub(/^ */, ""); print escaped($0); next }

/^  / && match($0, /^.*[^ ]  +/) {
    enter("terms")
    term = substr($0, 3, RLENGTH - 2)
    sub(/ *$/, "", term)
    print ".TP\n\\fB" escaped(term) "\\fR\n" escaped(substr($0, RLENGTH + 1))
    next
}

/^  / { enter("verbatim"); print escaped(substr($0, 3)); next }
{ enter("prose"); print escaped($0) }
END { enter("") }
