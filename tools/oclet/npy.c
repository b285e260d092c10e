#include "npy.h"

#include "reorder.h"
#include "tool.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>

#define MAGIC "\x93NUMPY"

enum {
    MAGIC_BYTES = sizeof MAGIC - 1,
    PREFIX_BYTES = MAGIC_BYTES + 2, // with the version
    MAX_HEADER_BYTES = 1 << 20,     // NumPy itself stops at 10,000
    DATA_ALIGNMENT = 64,
};

// Of the field that gives the header's length.
static size_t length_bytes(int version) {
    return version == 1 ? 2 : 4;
}

static const char *guess_contents(const unsigned char *start, size_t length) {
    static const struct {
        const char *start, *meaning;
    } signatures[] = {
        {"PK", "an .npz or other zip archive; unzip it, or save the one array with np.save"},
        {"\x1f\x8b", "compressed with gzip; unpack it first"},
        {"\x80", "a Python pickle or raw data; save the array with np.save"},
        {"\x89HDF", "an HDF5 file; save the array with np.save"},
    };
    if (length == 0)
        return "empty";
    for (size_t i = 0; i < COUNT_OF(signatures); i++)
        if (strncmp((const char *)start, signatures[i].start, strlen(signatures[i].start)) == 0)
            return signatures[i].meaning;
    if (memmem(start, length, "NUM", 3))
        return "one that was damaged by being handled as text; copy it again as binary";
    for (size_t i = 0; i < length; i++)
        if (iscntrl(start[i]) && !isspace(start[i]))
            return "data without a header, such as tofile writes; save the array with np.save";
    return "text; load it with np.loadtxt, and save the array with np.save";
}

static oclet_status read_header_part(npy_file *file, void *part, size_t bytes) {
    if (fread(part, 1, bytes, file->stream) == bytes)
        return OCLET_OK;
    return ferror(file->stream) ? fail_errno("read", file->path)
                                : FAIL_INVALID("%s is truncated: it ends within its header", file->path);
}

static oclet_status read_version(npy_file *file, int *version) {
    unsigned char prefix[PREFIX_BYTES + 1] = {0};
    size_t length = fread(prefix, 1, PREFIX_BYTES, file->stream);
    if (ferror(file->stream))
        return fail_errno("read", file->path);
    if (length == 0 || memcmp(prefix, MAGIC, MIN(length, MAGIC_BYTES)) != 0)
        return FAIL_INVALID("%s is not a .npy file: it seems to be %s", file->path, guess_contents(prefix, length));
    TRY(read_header_part(file, prefix + length, PREFIX_BYTES - length));
    *version = prefix[MAGIC_BYTES];
    if (*version < 1 || *version > 3 || prefix[MAGIC_BYTES + 1] != 0)
        return FAIL(OCLET_ERROR_UNSUPPORTED, "%s has version %d.%d of the .npy format; 1.0, 2.0 and 3.0 are known",
                    file->path, *version, prefix[MAGIC_BYTES + 1]);
    return OCLET_OK;
}

oclet_status npy_open(npy_file *file, const char *path) {
    *file = (npy_file){.path = path, .stream = fopen(path, "rbe")};
    if (!file->stream)
        return fail_errno("read", path);
    int version = 0;
    TRY(read_version(file, &version));
    file->utf8 = version == 3;

    unsigned char field[4] = {0};
    TRY(read_header_part(file, field, length_bytes(version)));
    size_t length = field[0] | (size_t)field[1] << 8 | (size_t)field[2] << 16 | (size_t)field[3] << 24;
    if (length > MAX_HEADER_BYTES)
        return FAIL_INVALID("%s claims a header of %zu bytes; the limit is %d", path, length, MAX_HEADER_BYTES);
    if (!(file->text = allocate(length + 1, 1)))
        return OCLET_ERROR_OUT_OF_MEMORY;
    TRY(read_header_part(file, file->text, length));
    TRY(npy_header_parse(path, file->text, length, &file->header));
    file->data_bytes = file->header.shape.count * file->header.fields->bytes;
    return OCLET_OK;
}

static oclet_status check_length(const npy_file *file, uintmax_t found) {
    if (found < file->data_bytes)
        return FAIL_INVALID("%s is truncated: its shape needs %zu bytes of data, but there are only %ju", file->path,
                            file->data_bytes, found);
    if (found > file->data_bytes)
        return FAIL_INVALID("%s has extra bytes after its %zu bytes of data: it is damaged, or holds several arrays",
                            file->path, file->data_bytes);
    return OCLET_OK;
}

static oclet_status read_data(npy_file *file) {
    if (!(file->data = allocate(file->data_bytes + 1, 1)))
        return OCLET_ERROR_OUT_OF_MEMORY;
    size_t found = fread(file->data, 1, file->data_bytes + 1, file->stream);
    return ferror(file->stream) ? fail_errno("read", file->path) : check_length(file, found);
}

// A mapping lets the data go from the system's cache to the device with no copy between.
static oclet_status map_or_read_data(npy_file *file) {
    struct stat facts;
    if (fstat(fileno(file->stream), &facts) != 0 || !S_ISREG(facts.st_mode))
        return read_data(file);
    off_t start = ftello(file->stream);
    TRY(check_length(file, (uintmax_t)(facts.st_size - start)));
    if (file->header.fields->foreign) // its bytes are swapped in place
        return read_data(file);
    void *mapping = mmap(NULL, (size_t)facts.st_size, PROT_READ, MAP_PRIVATE, fileno(file->stream), 0);
    if (mapping == MAP_FAILED)
        return read_data(file);
    file->mapping = mapping;
    file->mapping_bytes = (size_t)facts.st_size;
    file->data = (char *)mapping + start;
    return OCLET_OK;
}

oclet_status npy_load(npy_file *file) {
    const npy_header *header = &file->header;
    TRY(map_or_read_data(file));
    if (header->fortran_order && header->shape.rank > 1 && file->data_bytes > 0) {
        char *reordered = allocate(file->data_bytes, 1);
        if (!reordered)
            return OCLET_ERROR_OUT_OF_MEMORY;
        reorder_from_fortran(reordered, file->data, &header->shape, header->fields->bytes);
        npy_unload(file);
        file->data = reordered;
    }
    reorder_bytes(file->data, header->shape.count, header->fields);
    return OCLET_OK;
}

void npy_unload(npy_file *file) {
    if (file->mapping)
        munmap(file->mapping, file->mapping_bytes);
    else
        free(file->data);
    file->mapping = file->data = NULL;
}

void npy_close(npy_file *file) {
    npy_unload(file);
    if (file->stream)
        fclose(file->stream);
    free(file->header.fields);
    free(file->text);
}

void npy_write_header(FILE *stream, const npy_header *header, bool utf8) {
    static const char opening[] = "{'descr': ";
    char closing[64 + NPY_MAX_AXES * sizeof "18446744073709551615, "];
    char *end = stpcpy(closing, ", 'fortran_order': False, 'shape': (");
    for (size_t i = 0; i < header->shape.rank; i++)
        end += sprintf(end, i ? ", %zu" : "%zu", header->shape.axes[i]);
    stpcpy(end, header->shape.rank == 1 ? ",), }" : "), }");

    size_t length = strlen(opening) + header->dtype_length + strlen(closing) + strlen("\n");
    int version = utf8 ? 3 : length + DATA_ALIGNMENT > UINT16_MAX ? 2 : 1;
    size_t padding = DATA_ALIGNMENT - (PREFIX_BYTES + length_bytes(version) + length) % DATA_ALIGNMENT;
    fprintf(stream, MAGIC "%c%c", version, 0);
    for (size_t i = 0; i < length_bytes(version); i++)
        fputc((unsigned char)((length + padding) >> 8 * i), stream);
    fprintf(stream, "%s%.*s%s%*s\n", opening, (int)header->dtype_length, header->dtype, closing, (int)padding, "");
}
