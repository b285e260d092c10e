/* Saving a program for the user. */
#include "base/os_file.h"
#include "program/binary.h"
#include "program/cache/key.h"
#include "program/cache/pack.h"

#include <string.h>

static oclet_status check_build(const oclet_program *program, const oclet_program *first) {
    TRY(program_check(program, NULL, "oclet_program_save"));
    TRY(binary_check_available(program, "oclet_program_save"));
    if (program->linkable)
        return FAIL_INVALID("oclet_program_save: link %s first", NAME_OF(program));
    if (program != first && (!digest_equal(program_fingerprint(program), program_fingerprint(first)) ||
                             digest_is_zero(program_fingerprint(first))))
        return FAIL_INVALID("oclet_program_save: %s is not known to have the source and configuration of %s",
                            NAME_OF(program), NAME_OF(first));
    return OCLET_OK;
}

static oclet_status check_request(const oclet_program *program, const char *path, const oclet_save_desc *desc) {
    TRY(check_build(program, program));
    if (!path || !*path || (desc->other_count > 0 && !desc->others))
        return FAIL_INVALID("oclet_program_save: the path, or the list of others, is missing");
    for (size_t i = 0; i < desc->other_count; i++)
        TRY(check_build(desc->others[i], program));
    if (program->source.unfollowed && !desc->without_source)
        return FAIL_INVALID("oclet_program_save: %s can be saved only without its source, as %s", NAME_OF(program),
                            program->source.unfollowed);
    return OCLET_OK;
}

// What the file that it came from held for other devices goes last, so that fresher binaries replace it.
static oclet_status write_archive(archive_writer *writer, const oclet_program *program, const oclet_save_desc *desc) {
    archive_begin(writer, program_fingerprint(program), program->saved.is_all_free, &program->source,
                  !desc->without_source);
    for (size_t i = 0; i <= desc->other_count; i++) {
        const oclet_program *each = i == 0 ? program : desc->others[i - 1];
        cl_int code = pack_add(writer, each, true);
        if (code != CL_SUCCESS)
            return error_from_driver(code, "cannot get the binaries of %s", NAME_OF(each));
    }
    for (size_t i = 0; i < program->saved.binary_count; i++)
        archive_add(writer, &program->saved.binaries[i]);
    if (!archive_end(writer))
        return error_out_of_memory();
    if (writer->bytes.length > ARCHIVE_MAX_BYTES)
        return FAIL_INVALID("oclet_program_save: the file would have %zu bytes, and at most %zu can be loaded",
                            writer->bytes.length, ARCHIVE_MAX_BYTES);
    return OCLET_OK;
}

oclet_status oclet_program_save(oclet_program *program, const char *path, const oclet_save_desc *desc) {
    static const oclet_save_desc defaults = {0};
    desc = desc ? desc : &defaults;
    TRY(check_request(program, path, desc));
    archive_writer writer;
    oclet_status status = write_archive(&writer, program, desc);
    int reason = status == OCLET_OK ? os_file_replace(path, writer.bytes.data, writer.bytes.length, OS_FILE_KEPT) : 0;
    archive_writer_free(&writer);
    if (reason != 0)
        return FAIL(OCLET_ERROR_IO, "cannot write %s: %s", path, strerror(reason));
    return status;
}
