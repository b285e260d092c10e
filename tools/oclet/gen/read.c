/* The library follows most includes by itself. For the rest, Clang works out the name and the library finds the file.
 */
#include "read.h"

#include "base/util.h"

#include <string.h>

// One that has been rewritten ends in an angle bracket, which no macro's name does.
static bool is_computed(const bundled_file *file, CXCursor directive) {
    unsigned end;
    clang_getExpansionLocation(clang_getRangeEnd(clang_getCursorExtent(directive)), NULL, NULL, NULL, &end);
    return end > 0 && file->text[end - 1] != '>';
}

static const computed_include *find_computed(const bundle *files, const char *from, const char *spelling) {
    for (size_t i = 0; i < files->computed.count; i++) {
        const computed_include *known = &files->computed.items[i];
        if (strcmp(known->from, from) == 0 && strcmp(known->spelling, spelling) == 0)
            return known;
    }
    return NULL;
}

static oclet_status check_target(const syntax *tree, CXCursor directive, const computed_include *include) {
    const bundled_file *found = syntax_file(tree, clang_getIncludedFile(directive));
    if (found && include->target &&
        (strcmp(found->name, include->target) == 0 ||
         strcmp(found->text, keep_print("#include <%s>\n", include->target)) == 0))
        return OCLET_OK;
    return FAIL_AT(tree, directive,
                   "a macro names %s, which must be one file, beside this one or in an include folder, and be named "
                   "without \".\" or \"..\"",
                   include->spelling);
}

// Adds the first computed include that is new, as what follows it may have been misread.
static oclet_status check_includes(const syntax *tree, bundle *files) {
    for (size_t i = 0; i < tree->cursors.count; i++) {
        CXCursor cursor = tree->cursors.items[i];
        const bundled_file *file = cursor.kind == CXCursor_InclusionDirective ? syntax_file_of(tree, cursor) : NULL;
        if (!file || !is_computed(file, cursor))
            continue;
        const computed_include *known = find_computed(files, file->origin, name_of(cursor));
        if (!known) {
            APPEND(files->computed, (computed_include){file->origin, name_of(cursor)});
            break;
        }
        TRY(check_target(tree, cursor, known));
    }
    return OCLET_OK;
}

oclet_status read_program(const oclet_program_desc *desc, bool skips_bodies, bundle *files, syntax *tree) {
    size_t computed_count;
    do {
        computed_count = files->computed.count;
        syntax_close(tree);
        TRY(bundle_gather(files, desc));
        TRY(syntax_open(tree, files, (syntax_desc){.skips_bodies = skips_bodies}));
        TRY(check_includes(tree, files));
    } while (files->computed.count > computed_count);
    return syntax_report_errors(tree);
}
