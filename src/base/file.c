#include "base/file.h"

#include "base/error.h"
#include "base/os_file.h"
#include "base/util.h"

#include <errno.h>
#include <string.h>

static oclet_status cannot_read(const char *path) {
    int reason = errno;
    oclet_status status = reason == ENOENT ? OCLET_ERROR_NOT_FOUND : OCLET_ERROR_IO;
    return FAIL(status, "cannot read %s: %s", path, strerror(reason));
}

static oclet_status read_stream(FILE *stream, const char *path, size_t limit_bytes, text *contents) {
    char block[16 * KIB];
    for (size_t total = 0, got; (got = fread(block, 1, sizeof block, stream)) > 0;) {
        if ((total += got) > limit_bytes)
            return FAIL_INVALID("%s is longer than the limit of %zu bytes", path, limit_bytes);
        text_append(contents, block, got);
    }
    if (ferror(stream))
        return cannot_read(path);
    return contents->failed ? error_out_of_memory() : OCLET_OK;
}

oclet_status file_read(const char *path, size_t limit_bytes, text *contents) {
    FILE *stream = os_stream_open(path, OS_STREAM_READ);
    if (!stream)
        return cannot_read(path);
    oclet_status status = read_stream(stream, path, limit_bytes, contents);
    fclose(stream);
    return status;
}
