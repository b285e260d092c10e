/* What evaluate, reduce, scan and select share. Each is a traversal of items, which an expression makes from named
 * inputs. An algorithm describes itself in an `algorithm`, so nothing here depends on which it is. A call binds its
 * inputs and outputs, sets the texts and the types, loads its program and launches kernels from it. */
#pragma once

#include "algo/traversal/fault.h"
#include "algo/traversal/result.h"
#include "operation/walk.h"

typedef enum input_kind {
    INPUT_ITEMS,         /* an element for each item, once it has been broadcast */
    INPUT_DEVICE_SCALAR, /* a buffer of one element, which all items share */
    INPUT_HOST_SCALAR,
    INPUT_TABLE, /* a buffer that the expression indexes itself */
    INPUT_INDEX, /* the item's index along one axis */
} input_kind;

typedef struct input {
    const char *name;  /* in the expression */
    const char *field; /* the descriptor's, such as "in"; NULL for one of the user's `inputs` */
    input_kind kind;
    operand from;       /* a host scalar and an index have only the type */
    const void *number; /* a host scalar's, of `number_type` */
    oclet_type number_type;
    unsigned index_count; /* how many indices a table is read with */
    unsigned axis;        /* of an index */
    bool is_keys;         /* an item is compared with its neighbours */
    bool is_named;        /* it holds structs, and the texts see them as the type that the buffer names */
} input;

typedef enum output_kind {
    OUTPUT_ITEMS,     /* an element for each item, which is written only after that item has been read */
    OUTPUT_SCATTERED, /* elements at places that the kernel chooses; the others keep their values */
    OUTPUT_VALUE,     /* one element, or one for each line */
    OUTPUT_UNTYPED,   /* one element whose size the kernel is told, so that one program serves every type */
} output_kind;

typedef struct output {
    const char *field; /* the descriptor's */
    output_kind kind;
    operand to;
    const char *expression; /* of each output but the first, if they are OUTPUT_ITEMS */
} output;

enum { MAX_STRUCT_BYTES = 1024 }; /* a lane holds whole elements */

/* The user's OpenCL C. Any may be NULL; the expression is then `x`, or `x * y` if `y` is bound for a dot product. */
typedef enum user_text {
    TEXT_PREAMBLE,
    TEXT_EXPRESSION,
    TEXT_PREDICATE,
    TEXT_LESS,
    TEXT_COMBINE,
    TEXT_IDENTITY,
    TEXT_COUNT,
} user_text;

/* The shape of a tile: GROUP, ROWS, RUN and PACK in item.cl. */
typedef struct tiling {
    unsigned group, rows, run, pack;
    unsigned registers; /* as recipe.max_registers */
} tiling;

/* What tells the kernels where combining starts afresh (marks.cl). */
typedef enum segment_kind {
    SEGMENTS_NONE,
    SEGMENTS_BY_LENGTH, /* each line is one */
    SEGMENTS_BY_KEYS,   /* each run of equal keys */
    SEGMENTS_BY_BITS,   /* a bit for each item, in the traversal's `marks` */
    SEGMENTS_UNMARKED,  /* the algorithm's own kernels know */
} segment_kind;

/* With the algorithm, the operands and the texts, this decides the program. It is part of a key, so has no padding. */
typedef struct variant {
    unsigned options; /* the algorithm's own, for its write_settings */
    oclet_op op;
    unsigned is_dot, is_count, skip_nan;
    oclet_type own_type;                   /* of the expression, or of what stands in for it */
    oclet_type item_type;                  /* what that is converted to, and combined in */
    unsigned checks_items, checks_results; /* a value that does not fit item_type, or the output, is a fault */
    unsigned has_faults, has_answer;       /* the kernels take these only if need be, as each argument slows a launch */
    unsigned word_bytes;                   /* structs are moved in words of this size */
    unsigned is_strided;                   /* some operand does not have item n as its element n */
    segment_kind segments;
    unsigned counts_segments; /* an accumulator knows how many start among its items, and not only whether any do */
    unsigned has_no_values;   /* and has nothing else */
    unsigned has_results_walk, is_wide; /* see `addressing`, and WIDE_WALK in walk.cl */
    tiling tiles;
} variant;

/* The order in which the kernels number the items, and where they find them (addressing.h). */
typedef struct addressing {
    /* In the items' shape: each input of kind ITEMS or INDEX, each output of kind ITEMS, and last the items' own
     * numbers. There are none if every buffer is flat. */
    shape *arrays;
    size_t array_count;
    walk items;

    /* In that order the items are an array of outer x length x width, whose middle axis is combined. Each run along
     * that axis is a line. */
    size_t outer, length, width;

    /* For a main output that is not of kind ITEMS, and so is numbered apart from them. */
    shape results_array;
    walk results;
} addressing;

typedef struct traversal traversal;

/* What an algorithm tells the shared code about itself. */
typedef struct algorithm {
    const char *name;      /* labels its programs and its launches */
    const char *files[11]; /* the embedded files that follow tile.cl in its program, up to a NULL */
    tiling (*choose_tiling)(const traversal *self);              /* with the help of tiling.h */
    void (*write_settings)(const traversal *self, text *source); /* optional: the macros that those files need */
    void (*write_label)(const traversal *self, text *label);     /* optional: what follows the name in a label */
    bool divides;                                                /* its files need walk.cl, even if no operand does */
} algorithm;

struct traversal {
    operation base;
    const algorithm *algorithm; /* may be changed until the program is loaded */
    variant variant;
    const char *texts[TEXT_COUNT];
    size_t count; /* of items */
    shape shape;
    addressing addressing;
    input *inputs;
    size_t input_count, input_capacity;
    output outputs[OCLET_MAX_OUTPUTS];
    size_t output_count;
    operand marks;
    operand answer; /* scratch memory from which the host's result is read */
    fault_watch faults;
};

/* The output that was bound first. Items and results are converted to its type, which is OUT in the kernels. */
static inline const operand *main_output(const traversal *self) {
    return &self->outputs[0].to;
}

static inline bool is_walked(const input *each) {
    return each->kind == INPUT_ITEMS || each->kind == INPUT_INDEX;
}

/* The name of the struct that a buffer holds, or NULL. */
static inline const char *struct_name_of(const operand *of) {
    return of->type == OCLET_STRUCT && of->buffer ? oclet_buffer_get_info(of->buffer)->struct_name : NULL;
}

/* As operation_begin and operation_end. */
oclet_status traversal_begin(traversal *self, const algorithm *which, oclet_queue *queue, const void *desc,
                             const oclet_sync *sync, const char *name);
oclet_status traversal_end(traversal *self, oclet_status status);

/* The error for a buffer of structs that has no struct_name. */
oclet_status traversal_refuse_nameless(const traversal *self, const char *field);

/* Refuses doubles where a device lacks them, and structs that are too large. */
oclet_status traversal_check_elements(const traversal *self, const operand *of, const char *field);

/* Refuses an output of structs that an expression could not be given the type of. */
oclet_status traversal_check_struct_output(const traversal *self, const output *which);

/* Binds a buffer that the descriptor calls `field`, and then the user's inputs, once the texts are set. (inputs.c) */
oclet_status traversal_bind_items(traversal *self, oclet_buffer *buffer, const char *field, const char *name);
oclet_status traversal_bind_inputs(traversal *self, const oclet_input *inputs, size_t count);
oclet_status traversal_add_input(traversal *self, const input *added);

/* Each binds the next output. The second is for an optional buffer that receives one element, at `offset`. */
oclet_status traversal_bind_output(traversal *self, oclet_buffer *buffer, const char *field, output_kind kind);
oclet_status traversal_bind_value(traversal *self, oclet_buffer *buffer, size_t offset, const char *field,
                                  output_kind kind);

/* Makes the answer, of `type`, as a twin of the output with that index. If that output is absent, the answer takes its
 * place. Otherwise kernels get the answer as ANSWER, and write to both. */
oclet_status traversal_add_answer(traversal *self, oclet_type type, size_t index);

/* The first refuses all but int, uint, long and ulong. The second allows their vectors too, and refuses a type that
 * cannot hold every number up to `count`. */
oclet_status check_index_type(const char *call, oclet_type type, const char *field);
oclet_status traversal_check_counter(const traversal *self, oclet_type type, size_t count, const char *field);

/* Before the first kernel: replaces with a copy each input that an output could overwrite before it has been read, and
 * begins the log of faults. (protect.c) */
oclet_status traversal_prepare(traversal *self);
oclet_status traversal_copy_input(traversal *self, operand *from); /* for one that is not among `inputs` */

/* Asks the compiler for the type of the expression. (program.c) */
oclet_status traversal_probe(traversal *self, oclet_type *type);

/* Chooses the tiling, and finds or builds the program. Its launches go by `label`, or else by the texts.
 * (program.c) */
oclet_status traversal_load(traversal *self, const char *label);

/* The sync for the last kernel, and the commands that must follow that kernel: the check for faults, and the read of
 * the answer into `result`. */
const oclet_sync *traversal_last_kernel(const traversal *self);
oclet_status traversal_finish(traversal *self, const oclet_result *result, result_kind kind);

/* Runs a kernel whose parameters start with TRAVERSAL_PARAMETERS, which stands for the inputs and the count, and end
 * with EXTRA_PARAMETERS. (arguments.c) */
oclet_status traversal_launch(traversal *self, const oclet_sync *sync, const char *kernel, size_t groups,
                              const oclet_arg *args, size_t arg_count);

/* The same for one without TRAVERSAL_PARAMETERS. */
oclet_status traversal_launch_without_inputs(traversal *self, const oclet_sync *sync, const char *kernel, size_t groups,
                                             const oclet_arg *args, size_t arg_count);

#define TRAVERSAL_RUN(self, sync, kernel, ...) RUN_WITH(traversal_launch, self, sync, kernel, __VA_ARGS__)
