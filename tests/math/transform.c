/* Does transforms for numpy_test.py. Each request is a line, and then the input's bytes:
 *
 *     IN_TYPE OUT_TYPE IN_COUNT OUT_COUNT WIDTH HEIGHT DEPTH BATCH INVERSE IN_PLACE
 *
 * Each answer is a line that says what went wrong, or an empty line and then the output's bytes.
 */
#include <oclet/math.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MARGIN = 4096, UNTOUCHED = 0xFF }; // as a float or a double, NaN

typedef struct side {
    oclet_type type;
    size_t start, bytes;
} side;

static oclet_buffer *view(oclet_buffer *all, side of) {
    return oclet_buffer_view(all, &(oclet_view_desc){.offset = of.start, .count = of.bytes, .type = of.type});
}

// Both sides lie in one buffer, between margins, so that any stray write shows.
static const char *transform(oclet_queue *queue, oclet_fft_desc desc, side in, side out, char *before, char *after,
                             size_t total) {
    oclet_buffer *all = oclet_buffer_create(oclet_context_of(queue),
                                            &(oclet_buffer_desc){.type = OCLET_UCHAR, .count = total, .data = before});
    desc.in = view(all, in);
    desc.out = view(all, out);
    bool failed = oclet_fft(queue, &desc, NULL) || oclet_read(queue, all, 0, total, after, NULL);
    oclet_release(desc.in);
    oclet_release(desc.out);
    oclet_release(all);
    if (failed)
        return oclet_last_error()->message;
    memcpy(before + out.start, after + out.start, out.bytes);
    return memcmp(before, after, total) == 0 ? "" : "it wrote outside its output";
}

static size_t next_number(void) {
    return strtoull(strtok(NULL, " "), NULL, 10);
}

static void answer(oclet_queue *queue, char *line) {
    side in = {oclet_type_from_name(strtok(line, " ")), MARGIN};
    side out = {oclet_type_from_name(strtok(NULL, " "))};
    in.bytes = next_number() * oclet_type_size(in.type);
    out.bytes = next_number() * oclet_type_size(out.type);
    oclet_fft_desc desc = {0};
    for (size_t axis = 0; axis < 3; axis++)
        desc.size[axis] = next_number();
    desc.batch = next_number();
    desc.inverse = next_number();
    size_t past_in = (in.bytes / MARGIN + 3) * MARGIN, total = past_in + out.bytes + MARGIN;
    out.start = next_number() ? in.start : past_in;

    char *before = malloc(2 * total);
    if (!before || fread((char *)memset(before, UNTOUCHED, total) + in.start, 1, in.bytes, stdin) != in.bytes)
        abort();
    const char *fault = transform(queue, desc, in, out, before, before + total, total);
    printf("%.*s\n", (int)strcspn(fault, "\n"), fault);
    if (!*fault)
        fwrite(before + out.start, 1, out.bytes, stdout);
    fflush(stdout);
    free(before);
}

int main(void) {
    oclet_context *context = oclet_context_create(&(oclet_context_desc){.cache.off = true});
    oclet_queue *queue = oclet_queue_create(context, &(oclet_queue_desc){.out_of_order_if_possible = true});
    for (char line[256]; fgets(line, sizeof line, stdin);)
        answer(queue, line);
    return oclet_context_close(context) != OCLET_OK;
}
