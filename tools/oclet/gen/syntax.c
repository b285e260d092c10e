#include "syntax.h"

#include "base/error.h"
#include "base/util.h"
#include "program/source/lexer.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

// These exist only in Clang's memory.
#define FOLDER "/oclet-gen/files"
#define TOP "/oclet-gen/top.cl"
#define EPILOGUE "/oclet-gen/epilogue.cl"

enum { MOST_ERRORS = 20 };

typedef ARRAY(const char *) word_list;

const char *keep_string(CXString string) {
    const char *letters = clang_getCString(string), *kept = keep_print("%s", letters ? letters : "");
    clang_disposeString(string);
    return kept;
}

const char *name_of(CXCursor cursor) {
    return keep_string(clang_getCursorSpelling(cursor));
}

static enum CXChildVisitResult add_child(CXCursor cursor, CXCursor parent, CXClientData list) {
    (void)parent;
    APPEND(*(cursor_list *)list, cursor);
    return CXChildVisit_Continue;
}

cursor_list children_of(CXCursor parent) {
    cursor_list children = {0};
    clang_visitChildren(parent, add_child, &children);
    return children;
}

static enum CXVisitorResult add_field(CXCursor cursor, CXClientData list) {
    APPEND(*(cursor_list *)list, cursor);
    return CXVisit_Continue;
}

cursor_list fields_of(CXType record) {
    cursor_list fields = {0};
    clang_Type_visitFields(record, add_field, &fields);
    return fields;
}

// A type that is declared inside a struct belongs to the file.
static enum CXChildVisitResult add_declaration(CXCursor cursor, CXCursor parent, CXClientData list) {
    add_child(cursor, parent, list);
    bool is_record = cursor.kind == CXCursor_StructDecl || cursor.kind == CXCursor_UnionDecl;
    return is_record ? CXChildVisit_Recurse : CXChildVisit_Continue;
}

// Those that change what the source means. The rest may be for one vendor's compiler alone.
static oclet_status add_options(word_list *words, const char *options) {
    static const char shared[] = "-cl-single-precision-constant -cl-fast-relaxed-math -cl-finite-math-only";
    for (char *word = strtok(keep_print("%s", options), " "); word; word = strtok(NULL, " ")) {
        const char *unquoted = word + strspn(word, "\"'");
        if (starts_with(unquoted, "-D") || starts_with(unquoted, "-U"))
            return FAIL_INVALID("--options cannot hold %s; give macros to oclet gen itself, with -D", word);
        if (!starts_with(word, "-cl-std=") && !text_has_word(shared, word, strlen(word)))
            continue;
        if (strstr(word, "++"))
            return FAIL_INVALID("oclet gen reads OpenCL C, and not %s", word);
        APPEND(*words, word);
    }
    return OCLET_OK;
}

static oclet_status make_command_line(word_list *words, const char *options, syntax_desc desc) {
    static const char *const always[] = {
        "-xcl",
        "--target=spir64",
        "-cl-std=CL1.2",
        "-w",
        "-ferror-limit=0",
        "-fno-spell-checking",
        "-nostdinc",
        "-isystem",
        CLANG_HEADERS,
        "-I",
        FOLDER,
    };
    if (access(CLANG_HEADERS "/opencl-c-base.h", R_OK) != 0)
        return FAIL(OCLET_ERROR_NOT_FOUND, "Clang's own headers are no longer in " CLANG_HEADERS);
    for (size_t i = 0; i < COUNT_OF(always); i++)
        APPEND(*words, always[i]);
    if (desc.extensions) {
        APPEND(*words, "-Xclang");
        APPEND(*words, keep_print("-cl-ext=%s", desc.extensions));
    }
    return add_options(words, options);
}

static struct CXUnsavedFile in_memory(const char *path, const char *contents) {
    return (struct CXUnsavedFile){path, contents, strlen(contents)};
}

// Only an alias has an absolute name.
static const char *path_of(const char *name) {
    return *name == '/' ? name : keep_print(FOLDER "/%s", name);
}

static const char *write_top(const bundle *files, syntax_desc desc) {
    text top = {0};
    text_print(&top, MARK_KERNELS "#define __OPENCL_VERSION__ __OPENCL_C_VERSION__\n");
    if (!desc.extensions) // the one feature that Clang 14 leaves out
        text_print(&top, "#if __OPENCL_C_VERSION__ >= 300\n"
                         "#define __opencl_c_work_group_collective_functions 1\n#endif\n");
    text_print(&top, "%s", desc.prologue ? desc.prologue : "");
    for (size_t i = 0; i < files->roots.count; i++)
        text_print(&top, "#include <%s>\n", files->files.items[files->roots.items[i]].name);
    text_print(&top, "#include \"" EPILOGUE "\"\n");
    return keep_text(&top);
}

oclet_status syntax_open(syntax *self, const bundle *files, syntax_desc desc) {
    *self = (syntax){files, desc.skips_bodies, clang_createIndex(0, 0)};
    word_list words = {0};
    TRY(make_command_line(&words, files->options, desc));
    ARRAY(struct CXUnsavedFile) texts = {0};
    APPEND(texts, in_memory(TOP, write_top(files, desc)));
    APPEND(texts, in_memory(EPILOGUE, desc.epilogue ? desc.epilogue : ""));
    for (size_t i = 0; i < files->files.count; i++)
        APPEND(texts, in_memory(path_of(files->files.items[i].name), files->files.items[i].text));

    unsigned flags =
        CXTranslationUnit_DetailedPreprocessingRecord | (desc.skips_bodies ? CXTranslationUnit_SkipFunctionBodies : 0);
    if (clang_parseTranslationUnit2(self->index, TOP, words.items, (int)words.count, texts.items, (unsigned)texts.count,
                                    flags, &self->unit) != CXError_Success)
        return FAIL(OCLET_ERROR_BUILD, "Clang could not read %s with the options \"%s\"", files->files.items[0].origin,
                    files->options);
    clang_visitChildren(clang_getTranslationUnitCursor(self->unit), add_declaration, &self->cursors);
    return OCLET_OK;
}

void syntax_close(syntax *self) {
    clang_disposeTranslationUnit(self->unit);
    if (self->index)
        clang_disposeIndex(self->index);
    *self = (syntax){0};
}

static const bundled_file *file_at(const syntax *self, const char *path) {
    return starts_with(path, FOLDER "/") ? bundle_find(self->bundle, path + strlen(FOLDER "/"))
           : *path == '/'                ? bundle_find(self->bundle, path)
                                         : NULL;
}

const bundled_file *syntax_file(const syntax *self, CXFile file) {
    return file_at(self, keep_string(clang_getFileName(file)));
}

const bundled_file *syntax_file_of(const syntax *self, CXCursor cursor) {
    CXFile file;
    clang_getExpansionLocation(clang_getCursorLocation(cursor), &file, NULL, NULL, NULL);
    return syntax_file(self, file);
}

bool syntax_is_users(const syntax *self, CXCursor cursor) {
    const bundled_file *file = syntax_file_of(self, cursor);
    return file && !file->is_ours;
}

bool syntax_is_kernel(CXCursor cursor) {
    cursor_list children = cursor.kind == CXCursor_FunctionDecl ? children_of(cursor) : (cursor_list){0};
    for (size_t i = 0; i < children.count; i++)
        if (children.items[i].kind == CXCursor_AnnotateAttr && strcmp(name_of(children.items[i]), KERNEL_MARK) == 0)
            return true;
    return false;
}

// What is left open at the end of the program is found after it.
static const char *describe_place(const syntax *self, CXSourceLocation place) {
    CXString spelled;
    unsigned line, column;
    clang_getPresumedLocation(place, &spelled, &line, &column);
    const char *path = keep_string(spelled);
    const bundled_file *file = file_at(self, path), *main_file = &self->bundle->files.items[0];
    if (line == 0)
        return main_file->origin;
    if (strcmp(path, TOP) != 0)
        return keep_print("%s:%u:%u", file ? file->origin : path, line, column);
    return keep_print("%s:%zu", main_file->origin, count_line_breaks(main_file->text, strlen(main_file->text)));
}

void syntax_set_error(const syntax *self, CXCursor at, const char *format, ...) {
    text message = {0};
    text_print(&message, "%s: ", describe_place(self, clang_getCursorLocation(at)));
    TEXT_PRINT_ARGUMENTS(&message, format);
    oclet_set_error(OCLET_ERROR_INVALID, CL_SUCCESS, "%s", keep_text(&message));
}

static void print_diagnostic(const syntax *self, CXDiagnostic diagnostic) {
    const char *message = keep_string(clang_getDiagnosticSpelling(diagnostic));
    if (starts_with(message, "'" BUNDLE_NOT_FOUND))
        message = keep_print("'%s", message + strlen("'" BUNDLE_NOT_FOUND));
    fprintf(stderr, "%s: error: %s\n", describe_place(self, clang_getDiagnosticLocation(diagnostic)), message);
}

// Clang 14 words it in the first way, and later ones in the second.
static bool may_be_unknown_built_in(CXDiagnostic diagnostic) {
    const char *message = keep_string(clang_getDiagnosticSpelling(diagnostic));
    return starts_with(message, "implicit declaration of") || starts_with(message, "use of undeclared");
}

oclet_status syntax_report_errors(const syntax *self) {
    size_t errors = 0;
    const char *advice = "";
    CXDiagnosticSet all = clang_getDiagnosticSetFromTU(self->unit);
    for (unsigned i = 0; i < clang_getNumDiagnosticsInSet(all); i++) {
        CXDiagnostic diagnostic = clang_getDiagnosticInSet(all, i);
        if (clang_getDiagnosticSeverity(diagnostic) < CXDiagnostic_Error || errors++ >= MOST_ERRORS)
            continue;
        print_diagnostic(self, diagnostic);
        if (!self->skips_bodies && may_be_unknown_built_in(diagnostic))
            advice = "; a built-in of a later OpenCL C needs a -cl-std in --options, and a vendor's --skip-bodies";
    }
    return errors == 0 ? OCLET_OK
                       : FAIL(OCLET_ERROR_BUILD, "%s has %zu error%s%s", self->bundle->files.items[0].origin, errors,
                              plural(errors), advice);
}

const bool *syntax_failed_lines(const syntax *self, size_t count) {
    bool *failed = keep_memory(count, sizeof *failed);
    CXFile epilogue = clang_getFile(self->unit, EPILOGUE), file;
    CXDiagnosticSet all = clang_getDiagnosticSetFromTU(self->unit);
    for (unsigned i = 0, line; i < clang_getNumDiagnosticsInSet(all); i++) {
        clang_getExpansionLocation(clang_getDiagnosticLocation(clang_getDiagnosticInSet(all, i)), &file, &line, NULL,
                                   NULL);
        if (clang_File_isEqual(file, epilogue) && line - 1 < count)
            failed[line - 1] = true;
    }
    return failed;
}
