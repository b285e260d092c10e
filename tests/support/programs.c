#include "programs.h"

int test_value_on(oclet_program *program, size_t device_index) {
    oclet_context *context = oclet_context_of(MADE(program));
    oclet_queue *queue = oclet_queue_create(context, &(oclet_queue_desc){.device_index = device_index});
    oclet_buffer *out = oclet_buffer_create(context, &(oclet_buffer_desc){.type = OCLET_INT, .count = 1});
    int value = 0;
    assert_ok(oclet_run(queue, oclet_program_kernel(program, "get"), OCLET_RANGE(1), out));
    assert_ok(oclet_read(queue, out, 0, 1, &value, NULL));
    oclet_release(out);
    oclet_release(queue);
    return value;
}

void test_check_mentions(const char *whole, const char *part, const char *file, int line) {
    if (strstr(whole, part))
        return;
    print_error("there is no \"%s\" in \"%.800s\"\n", part, whole);
    _fail(file, line);
}

char *test_print(const char *format, ...) {
    char *printed;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&printed, format, arguments);
    va_end(arguments);
    assert_true(length >= 0);
    char *kept = memcpy(test_memory((size_t)length + 1), printed, (size_t)length + 1);
    free(printed);
    return kept;
}

const char *test_path(const char *name) {
    return test_print("%s/%s", test_folder(), name);
}

oclet_bytes test_read_file(const char *path) {
    FILE *file = MADE(system_open(path, "rb"));
    assert_int_equal(fseek(file, 0, SEEK_END), 0);
    size_t size = (size_t)ftell(file);
    rewind(file);
    void *data = test_memory(size + 1);
    assert_int_equal(fread(data, 1, size, file), size);
    fclose(file);
    return (oclet_bytes){data, size};
}

typedef struct listing {
    const char *folder, **paths;
    size_t count, capacity;
} listing;

static void add_to_listing(const char *name, void *data) {
    listing *self = data;
    if (strcmp(name, ".") != 0 && strcmp(name, "..") != 0 && self->count++ < self->capacity)
        self->paths[self->count - 1] = test_print("%s/%s", self->folder, name);
}

size_t test_list_folder(const char *folder, const char **paths, size_t capacity) {
    listing found = {folder, paths, 0, capacity};
    system_list_folder(folder, add_to_listing, &found);
    return found.count;
}
