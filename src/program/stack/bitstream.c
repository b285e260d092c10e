#include "program/stack/bitstream.h"

#include "base/memory.h"
#include "base/util.h"

#include <stdlib.h>

enum { END_BLOCK, ENTER_BLOCK, DEFINE_ABBREVIATION, PLAIN_RECORD, FIRST_ABBREVIATION };
enum { BLOCK_INFO = 0, SET_BLOCK_ID = 1 };
enum { TOP_LEVEL_WIDTH = 2, WORD_BITS = 32, MAX_DEPTH = 8 };

typedef enum encoding { LITERAL, FIXED, VARIABLE, ARRAY, CHARACTER, BLOB } encoding;

typedef struct field {
    encoding kind;
    uint64_t value; // of a literal, or else a width
} field;

// The layout of a kind of record.
typedef struct abbreviation {
    unsigned block;
    size_t first_field, field_count;
} abbreviation;

typedef struct abbreviation_list {
    abbreviation *items;
    size_t count, capacity;
} abbreviation_list;

typedef struct reader {
    const unsigned char *bytes;
    uint64_t at, end; // in bits
    bool failed;      // after which everything reads as zero
    oclet_status status;
    const bitstream_visitor *visitor;
    field *fields;
    size_t field_count, field_capacity;
    abbreviation_list shared; // those that every block of an id starts with
    uint64_t *operands;
    size_t operand_count, operand_capacity;
} reader;

static bool require(reader *self, bool condition) {
    self->failed |= !condition;
    return !self->failed;
}

static bool allocated(reader *self, oclet_status status) {
    self->status = status == OCLET_OK ? self->status : status;
    return require(self, status == OCLET_OK);
}

static uint64_t read_fixed(reader *self, uint64_t width) {
    uint64_t value = 0;
    if (!require(self, width <= 64 && width <= self->end - self->at))
        return 0;
    for (unsigned done = 0, taken; done < width; done += taken, self->at += taken) {
        unsigned skipped = self->at % 8;
        taken = MIN(8 - skipped, (unsigned)width - done);
        value |= (uint64_t)((unsigned)self->bytes[self->at / 8] >> skipped & ((1u << taken) - 1)) << done;
    }
    return value;
}

// In pieces of `width` bits, whose top bit says that another follows.
static uint64_t read_variable(reader *self, uint64_t width) {
    uint64_t value = 0;
    for (uint64_t shift = 0; width > 0 && require(self, width <= WORD_BITS && shift < 64); shift += width - 1) {
        uint64_t piece = read_fixed(self, width), more = (uint64_t)1 << (width - 1);
        value |= (piece & ~more) << shift;
        if (!(piece & more))
            break;
    }
    return value;
}

static void skip(reader *self, uint64_t count, unsigned unit_bits) {
    if (require(self, count <= (self->end - self->at) / unit_bits))
        self->at += count * unit_bits;
}

static void align(reader *self) {
    skip(self, -self->at % WORD_BITS, 1);
}

static void add_abbreviation(reader *self, abbreviation_list *list, abbreviation added) {
    if (allocated(self, MEMORY_RESERVE(list->items, list->capacity, list->count + 1)))
        list->items[list->count++] = added;
}

static abbreviation read_abbreviation(reader *self, unsigned block) {
    abbreviation read = {block, self->field_count};
    for (uint64_t left = read_variable(self, 5); left > 0 && !self->failed; left--) {
        uint64_t kind = read_fixed(self, 1) ? LITERAL : read_fixed(self, 3);
        uint64_t value = kind == LITERAL ? read_variable(self, 8) : kind <= VARIABLE ? read_variable(self, 5) : 0;
        if (require(self, kind <= BLOB && (kind != ARRAY || left == 2)) &&
            allocated(self, MEMORY_RESERVE(self->fields, self->field_capacity, self->field_count + 1)))
            self->fields[self->field_count++] = (field){(encoding)kind, value};
    }
    read.field_count = self->field_count - read.first_field;
    return read;
}

static void read_operands(reader *self, field each, uint64_t count) {
    if (!require(self, count <= self->end - self->at + 1) ||
        !allocated(self, MEMORY_RESERVE(self->operands, self->operand_capacity, self->operand_count + (size_t)count)))
        return;
    for (; count > 0; count--)
        self->operands[self->operand_count++] = each.kind == LITERAL    ? each.value
                                                : each.kind == VARIABLE ? read_variable(self, each.value)
                                                : each.kind == FIXED    ? read_fixed(self, each.value)
                                                                        : read_fixed(self, 6);
}

static oclet_bytes read_abbreviated(reader *self, abbreviation layout) {
    oclet_bytes blob = {0};
    for (size_t i = 0; i < layout.field_count && !self->failed; i++) {
        const field *each = &self->fields[layout.first_field + i];
        if (each->kind == ARRAY) { // of the next field, which is the last
            read_operands(self, each[1], read_variable(self, 6));
            break;
        }
        if (each->kind == BLOB) {
            uint64_t size = read_variable(self, 6);
            align(self);
            blob = (oclet_bytes){self->bytes + self->at / 8, (size_t)size};
            skip(self, size, 8);
            align(self);
        } else {
            read_operands(self, *each, 1);
        }
    }
    return blob;
}

static bitstream_record read_record(reader *self, unsigned block, uint64_t id, const abbreviation_list *layouts) {
    oclet_bytes blob = {0};
    self->operand_count = 0;
    if (id == PLAIN_RECORD) {
        read_operands(self, (field){VARIABLE, 6}, 1);
        read_operands(self, (field){VARIABLE, 6}, read_variable(self, 6));
    } else if (require(self, id - FIRST_ABBREVIATION < layouts->count)) {
        blob = read_abbreviated(self, layouts->items[id - FIRST_ABBREVIATION]);
    }
    if (!require(self, self->operand_count > 0))
        return (bitstream_record){0};
    return (bitstream_record){block, self->operands[0], self->operands + 1, self->operand_count - 1, blob};
}

static unsigned read_block(reader *self, unsigned depth);

// NOLINTNEXTLINE(misc-no-recursion): at most MAX_DEPTH deep
static void read_contents(reader *self, unsigned block, uint64_t width, unsigned depth) {
    abbreviation_list own = {0};
    for (size_t i = 0; i < self->shared.count; i++)
        if (self->shared.items[i].block == block)
            add_abbreviation(self, &own, self->shared.items[i]);
    unsigned described = block;
    for (uint64_t id; (id = read_fixed(self, width)) != END_BLOCK;) {
        if (id == ENTER_BLOCK) {
            read_block(self, depth + 1);
        } else if (id == DEFINE_ABBREVIATION) {
            add_abbreviation(self, block == BLOCK_INFO ? &self->shared : &own, read_abbreviation(self, described));
        } else {
            bitstream_record record = read_record(self, block, id, &own);
            if (!self->failed && block != BLOCK_INFO)
                require(self, self->visitor->record(self->visitor->user, &record));
            else if (record.code == SET_BLOCK_ID && record.count > 0)
                described = (unsigned)record.operands[0];
        }
    }
    align(self);
    free(own.items);
}

// Returns its id.
// NOLINTNEXTLINE(misc-no-recursion)
static unsigned read_block(reader *self, unsigned depth) {
    unsigned block = (unsigned)read_variable(self, 8);
    uint64_t width = read_variable(self, 4);
    align(self);
    uint64_t words = read_fixed(self, WORD_BITS);
    if (require(self, depth < MAX_DEPTH) && (block == BLOCK_INFO || self->visitor->enter(self->visitor->user, block)))
        read_contents(self, block, width, depth);
    else
        skip(self, words, WORD_BITS);
    return block;
}

oclet_status bitstream_read(oclet_bytes bytes, unsigned last_block, const bitstream_visitor *visitor, bool *whole) {
    reader self = {bytes.data, .end = (uint64_t)bytes.size * 8, .visitor = visitor};
    skip(&self, 1, WORD_BITS);
    while (require(&self, read_fixed(&self, TOP_LEVEL_WIDTH) == ENTER_BLOCK) && read_block(&self, 0) != last_block) {
    }
    free(self.fields);
    free(self.shared.items);
    free(self.operands);
    *whole = !self.failed;
    return self.status;
}
