/* One call of an algorithm: its keywords, the inputs of its expressions, and the outputs that are made for it.
 *
 * After job_begin, each function does nothing and returns NULL if there is an exception already. So a method is a plain
 * series of steps, which job_end checks. Every object that they return is borrowed from the job. */
#pragma once

#include "handle.h"

typedef struct job {
    PyObject *self;
    oclet_queue *queue;
    PyObject *out, *dtype; /* for a method to parse those keywords into; None by default */
    const char *preamble, *label;
    oclet_input *inputs; /* from job_bind on */
    size_t input_count;

    const char *method;
    PyObject *named;    /* the keywords that are not the method's own */
    PyObject *elements; /* of every buffer so far */
    PyObject *kept;
} job;

/* Parses as PyArg_ParseTupleAndKeywords does, and also takes `preamble`, `label` and the inputs. Call job_end even if
 * this fails. */
bool job_begin(job *self, PyObject *queue, PyObject *args, PyObject *keywords, const char *format, char **names, ...);

/* Returns a new reference to `result`, or NULL if there is an exception. */
PyObject *job_end(job *self, PyObject *result);

/* Takes over a reference, and passes on its NULL. */
PyObject *job_keep(job *self, PyObject *object);

/* A Buffer that is read, to which an array is uploaded; the same, but NULL for None; and one that is written. */
PyObject *job_input(job *self, PyObject *given);
PyObject *job_optional_input(job *self, PyObject *given);
PyObject *job_target(job *self, PyObject *given, const char *name);

/* The element of `out` or else of `dtype`, or NULL if neither was given. */
PyObject *job_wanted_element(job *self);

/* Binds the named inputs, and declares structs in the preamble. It must follow the four functions above. */
void job_bind(job *self);

/* The element of an expression over items of that shape. `x` and `key` are Buffers that it sees, or NULL. Without an
 * expression, it is that of `x`. */
PyObject *job_item_element(job *self, const char *expression, const oclet_shape *shape, PyObject *x, PyObject *key);

/* The expression, or `x` for NULL, as 0 or 1. To the library a bool is a uchar, which would take 0.5 and 256 as 0. */
const char *job_truth(job *self, const char *expression);

/* The expression, converted as NumPy would for an output of that element, which may be NULL. The last two are as for
 * job_item_element. */
const char *job_convert(job *self, const char *expression, PyObject *element, const oclet_shape *shape, PyObject *x);

/* The element of a number or a vector. */
PyObject *job_element(job *self, oclet_type type);

/* A new Buffer; and the same, unless `out` was given. */
PyObject *job_new(job *self, PyObject *element, const oclet_shape *shape);
PyObject *job_output(job *self, PyObject *element, const oclet_shape *shape);

/* An output of indices, which are int64 by default. */
PyObject *job_index_output(job *self, const oclet_shape *shape);

/* A view of the first `count` elements of an output, along one axis. It fails if there are fewer. */
PyObject *job_trim(job *self, PyObject *output, size_t count);

/* "sum" is OCLET_SUM, and so on. */
oclet_op job_operator(const char *name);

/* The operator on 0 and 1 that stands for one on bools: as in NumPy, a sum is "or", and a product is "and". */
oclet_op job_bool_operator(oclet_op op);

/* job_bind, which then sets the fields of a descriptor that come from the job. */
#define JOB_BIND(self, desc)                                                                                           \
    (job_bind(self), (desc)->inputs = (self)->inputs, (desc)->input_count = (self)->input_count,                       \
     (desc)->preamble = (self)->preamble, (desc)->label = (self)->label)

/* How a method's parameters end. */
#define JOB_PARAMETERS "preamble=None, label=None, **inputs)"

bool job_init(void);
