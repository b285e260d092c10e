#include "memory/host_box.h"

#include "base/util.h"

host_box box_packed(const host_box *box, void *memory) {
    host_box packed = *box;
    packed.memory = memory;
    packed.row_pitch = box->size[0];
    packed.slice_pitch = box->size[0] * box->size[1];
    return packed;
}

static void copy_rows(const host_box *box, size_t offset, size_t bytes, char *packed, copy_function copy, bool gather) {
    bool has_gaps = box->row_pitch != box->size[0] || box->slice_pitch != box->size[0] * box->size[1];
    size_t row_bytes = has_gaps ? box->size[0] : box_bytes(box);
    if (row_bytes < 2 * KIB)
        copy = copy_cached; // any other costs too much for each call
    for (size_t row = offset / row_bytes, x = offset % row_bytes; bytes > 0; row++, x = 0) {
        char *spread = box->memory + row / box->size[1] * box->slice_pitch + row % box->size[1] * box->row_pitch + x;
        size_t length = MIN(bytes, row_bytes - x);
        copy(gather ? packed : spread, gather ? spread : packed, length);
        packed += length;
        bytes -= length;
    }
}

void box_gather(const host_box *box, size_t offset, size_t bytes, char *packed, copy_function copy) {
    copy_rows(box, offset, bytes, packed, copy, true);
}

void box_scatter(const host_box *box, size_t offset, size_t bytes, char *packed, copy_function copy) {
    copy_rows(box, offset, bytes, packed, copy, false);
}

host_box box_first_part(const host_box *box, size_t offset, size_t bytes, char *packed) {
    host_box part = {.origin = {offset}, .size = {bytes, 1, 1}};
    if (!box_is_line(box)) {
        size_t height = box->size[1], row = offset / box->size[0], rows = bytes / box->size[0];
        size_t slices = row % height == 0 ? rows / height : 0;
        part = (host_box){.origin = {0, row % height, row / height},
                          .size = {box->size[0], MIN(rows, height - row % height), MAX(slices, 1)}};
    }
    return box_packed(&part, packed);
}

void swap_byte_order(char *numbers, size_t bytes, size_t number_bytes) {
    for (char *number = numbers; number < numbers + bytes; number += number_bytes) {
        for (char *low = number, *high = number + number_bytes - 1; low < high; low++, high--) {
            char byte = *low;
            *low = *high;
            *high = byte;
        }
    }
}
