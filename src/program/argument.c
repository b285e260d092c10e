#include "program/argument.h"

#include "base/type.h"
#include "driver/driver.h"
#include "memory/buffer.h"
#include "memory/image.h"
#include "memory/image_format.h"
#include "memory/sampler.h"
#include "program/number.h"
#include "program/respell.h"
#include "program/signature.h"

#include <string.h>

typedef struct binding {
    const oclet_kernel *kernel;
    size_t index;
    const oclet_parameter *parameter;
    const oclet_arg *arg;
    bound_argument *bound;
} binding;

// "saxpy: argument 2 (x) is global const float *, but ..."
OCLET_PRINTF(2, 3) OCLET_COLD static oclet_status refuse(const binding *self, const char *format, ...) {
    const oclet_parameter *parameter = self->parameter;
    text message = {0};
    text_print(&message, "%s: argument %zu", self->kernel->signature.name, self->index + 1);
    if (parameter->kind != OCLET_PARAMETER_UNKNOWN)
        text_print(&message, " (%s) is %s", parameter->name, parameter->declaration);
    if (parameter->element_bytes && parameter->type == OCLET_STRUCT)
        text_print(&message, " (%zu bytes)", parameter->element_bytes);
    else if (parameter->element_bytes && strcmp(parameter->type_name, oclet_type_name(parameter->type)) != 0)
        text_print(&message, " (%s %s)", parameter->array_length ? "made of" : "that is,",
                   oclet_type_name(parameter->type));
    text_print(&message, parameter->kind != OCLET_PARAMETER_UNKNOWN ? ", but " : ": ");
    TEXT_PRINT_ARGUMENTS(&message, format);
    oclet_set_error(OCLET_ERROR_INVALID, CL_SUCCESS, "%s", text_string(&message));
    text_free(&message);
    return OCLET_ERROR_INVALID;
}

static bool takes(const binding *self, oclet_parameter_kind kind) {
    return self->parameter->kind == kind || self->parameter->kind == OCLET_PARAMETER_UNKNOWN;
}

static bool takes_buffer(const binding *self) {
    return takes(self, OCLET_PARAMETER_GLOBAL) || takes(self, OCLET_PARAMETER_CONSTANT);
}

// Raw OpenCL asks for local memory with a size and a null pointer, so users try each.
static const char *advice(const binding *self) {
    return self->parameter->kind == OCLET_PARAMETER_LOCAL ? "; pass OCLET_LOCAL(count)" : "";
}

static oclet_status convert_lane(const binding *self, unsigned lane) {
    oclet_type from = type_scalar(self->arg->type), to = type_scalar(self->parameter->type);
    number value = number_load(from, (const char *)oclet_arg_value_(self->arg) + lane * scalar_bytes(from));
    if (self->parameter->is_enum && value.form == NUMBER_NEGATIVE)
        to = OCLET_INT;
    number_fit fit = number_store(value, to, self->bound->converted + lane * scalar_bytes(to));
    if (fit == NUMBER_FITS)
        return OCLET_OK;
    text spelled = {0};
    number_print(value, &spelled);
    oclet_status status = refuse(self, "%s is %s", text_string(&spelled),
                                 fit == NUMBER_NOT_WHOLE ? "not a whole number" : "out of its range");
    text_free(&spelled);
    return status;
}

static oclet_status bind_number(const binding *self) {
    oclet_type from = self->arg->type, to = self->parameter->type;
    unsigned lanes = type_lanes(to), lanes_given = type_lanes(from);
    if (lanes_given != lanes && !(lanes == 3 && lanes_given == 4)) // to C, cl_float3 is cl_float4
        return refuse(self, "the value is %s", oclet_type_name(from));
    if (from == OCLET_USHORT && to == OCLET_HALF)
        return refuse(self, "an unsigned short could be a number or a cl_half; pass a float, or OCLET_HALF_BITS");
    if (type_scalar(from) == type_scalar(to))
        return OCLET_OK;
    self->bound->bytes = self->parameter->element_bytes;
    self->bound->value = self->bound->converted;
    if (lanes == 3)
        memset(self->bound->converted, 0, self->bound->bytes);
    for (unsigned lane = 0; lane < lanes; lane++)
        TRY(convert_lane(self, lane));
    return OCLET_OK;
}

static oclet_status bind_value(const binding *self) {
    const oclet_parameter *parameter = self->parameter;
    const oclet_arg *arg = self->arg;
    bool is_number = arg->type != OCLET_STRUCT;
    bool is_exact = is_number && arg->type == parameter->type;
    if (!oclet_arg_value_(arg) || arg->size == 0 ||
        (is_number && arg->size != (is_exact ? parameter->element_bytes : oclet_type_size(arg->type))))
        return refuse(self, "the oclet_arg has no value, or a size that is not its type's");
    if (!takes(self, OCLET_PARAMETER_VALUE))
        return refuse(self, "the argument is a value (%s)%s", oclet_type_name(arg->type), advice(self));
    self->bound->bytes = arg->size;
    self->bound->value = oclet_arg_value_(arg);
    if (parameter->element_bytes == 0 && arg->kind == OCLET_ARG_NUMBER)
        return refuse(self,
                      "its type cannot be learnt, so the %s cannot be converted; give a value of exactly the "
                      "parameter's type in OCLET_VALUE",
                      oclet_type_name(arg->type));
    if (parameter->element_bytes == 0 || is_exact)
        return OCLET_OK;
    if (is_number)
        return parameter->type == OCLET_STRUCT ? refuse(self, "the value is %s", oclet_type_name(arg->type))
                                               : bind_number(self);
    // A struct may stand for a vector, as a complex number does, or for a half, which C lacks.
    if (arg->kind == OCLET_ARG_COPY && parameter->type != OCLET_STRUCT && parameter->type != OCLET_HALF &&
        type_lanes(parameter->type) == 1)
        return refuse(self, "the value is a struct; pass the number itself");
    return arg->size == parameter->element_bytes ? OCLET_OK : refuse(self, "the value takes %zu bytes", arg->size);
}

// Nothing shows whether scalars are padded as 3-vectors are, so they do not feed a pointer to those.
static bool elements_fit(const oclet_parameter *parameter, const oclet_layout *layout) {
    if (parameter->element_bytes == 0)
        return true;
    // An element of the buffer may stand for a whole array.
    if (layout->element_bytes == parameter->array_length * parameter->element_bytes &&
        (layout->type == OCLET_STRUCT ||
         (type_scalar(layout->type) == parameter->type && type_lanes(layout->type) != 3)))
        return true;
    if (parameter->type == OCLET_STRUCT)
        return layout->type == OCLET_STRUCT && layout->element_bytes == parameter->element_bytes;
    if (parameter->is_enum)
        return layout->type == OCLET_INT || layout->type == OCLET_UINT;
    return layout->type == parameter->type ||
           (layout->type == type_scalar(parameter->type) && type_lanes(parameter->type) != 3);
}

// Whether a view as `to` could be what is meant, and would not merely garble numbers that need converting.
static bool could_be_viewed(oclet_type from, oclet_type to) {
    if (from == OCLET_STRUCT || to == OCLET_STRUCT)
        return true;
    from = type_scalar(from);
    to = type_scalar(to);
    return scalar_bytes(from) == 1 || scalar_bytes(to) == 1 ||
           (scalar_bytes(from) == scalar_bytes(to) && scalar_is_float(from) == scalar_is_float(to));
}

// OpenCL lets a kernel read memory as any type, so the message names the view that says so.
OCLET_COLD static oclet_status refuse_elements(const binding *self, const oclet_buffer *buffer) {
    const oclet_parameter *parameter = self->parameter;
    const oclet_layout *layout = &buffer->info.layout;
    if (!could_be_viewed(layout->type, parameter->type))
        return refuse(self, "%s holds %s", NAME_OF(buffer), ELEMENTS_OF(layout));
    text field = {0};
    if (parameter->type == OCLET_STRUCT)
        text_print(&field, ".element_bytes = %zu", parameter->element_bytes);
    else
        text_print(&field, ".type = OCLET_");
    for (const char *letter = oclet_type_name(parameter->type); parameter->type != OCLET_STRUCT && *letter; letter++)
        text_print(&field, "%c", *letter >= 'a' ? *letter - 'a' + 'A' : *letter);
    bool triples = type_lanes(parameter->type) == 3 && layout->type == type_scalar(parameter->type);
    oclet_status status = refuse(
        self, "%s holds %s%s, pass a view of it (oclet_buffer_view) with %s", NAME_OF(buffer), ELEMENTS_OF(layout),
        triples ? ", and a 3-vector takes 4; read packed triples with vload3, or if they are padded"
                : "; if its bytes are meant as they are",
        text_string(&field));
    text_free(&field);
    return status;
}

static access_mode mode_of(const oclet_parameter *parameter, const oclet_buffer *buffer) {
    bool may_write = parameter->kind == OCLET_PARAMETER_GLOBAL && parameter->access != OCLET_READ_ONLY;
    if (parameter->kind == OCLET_PARAMETER_CONSTANT || (buffer->info.access == OCLET_READ_ONLY && !may_write))
        return ACCESS_READ;
    return parameter->access == OCLET_READ_ONLY ? ACCESS_CONST : ACCESS_WRITE;
}

// Whether it is read-only by the flags of an adopted handle, which OpenCL gives to any pointer, and not by `.access`.
static bool is_read_only_by_adoption(const oclet_buffer *buffer) {
    const oclet_buffer *whole = buffer->info.whole;
    return whole->is_under_adopted && whole->info.access == OCLET_READ_ONLY;
}

static oclet_status check_access(const binding *self, const oclet_buffer *buffer) {
    const oclet_parameter *parameter = self->parameter;
    if (buffer->info.access == OCLET_READ_ONLY && parameter->access != OCLET_READ_ONLY &&
        parameter->kind != OCLET_PARAMETER_UNKNOWN && !is_read_only_by_adoption(buffer))
        return refuse(self, "%s is read-only; declare the parameter const, or leave .access out of the buffer",
                      NAME_OF(buffer));
    if (buffer->info.access == OCLET_WRITE_ONLY && parameter->access == OCLET_READ_ONLY)
        return refuse(self, "%s is write-only; leave .access out of the buffer", NAME_OF(buffer));
    return OCLET_OK;
}

// A driver aligns memory of its own, but may use the host's where it lies.
static oclet_status check_alignment(const binding *self, const oclet_buffer *buffer) {
    size_t unit = self->parameter->type == OCLET_STRUCT ? 1 : self->parameter->element_bytes;
    const char *host = buffer->allocation->host;
    if (!host || ((uintptr_t)host + buffer->info.offset_bytes) % unit == 0)
        return OCLET_OK;
    return refuse(self, "the address of %s is not a multiple of %zu bytes", NAME_OF(buffer), unit);
}

// A view of a buffer's start can go as the buffer itself, but no kernel may write a buffer beside a part of it.
static bool is_beside_another_part(const binding *self, const oclet_buffer *view) {
    const oclet_arg *args = self->arg - self->index;
    for (size_t i = 0; i < self->kernel->signature.parameter_count; i++) {
        const oclet_buffer *other = args[i].kind == OCLET_ARG_OBJECT ? args[i].pointer : NULL;
        if (other && other->base.class == &buffer_class && other->allocation == view->allocation &&
            other->info.offset_bytes >= view->info.offset_bytes + layout_bytes(&view->info.layout))
            return true;
    }
    return false;
}

static oclet_status bind_buffer(const binding *self, oclet_buffer *buffer) {
    const oclet_parameter *parameter = self->parameter;
    if (!takes_buffer(self))
        return refuse(self, "it was given %s%s", NAME_OF(buffer), advice(self));
    if (!elements_fit(parameter, &buffer->info.layout))
        return refuse_elements(self, buffer);
    if (!buffer->info.is_contiguous)
        return refuse(self, "%s " NOT_CONTIGUOUS, NAME_OF(buffer));
    TRY(check_access(self, buffer));
    TRY(check_alignment(self, buffer));
    bound_argument *bound = self->bound;
    const allocation *memory = buffer->allocation;
    bound->use = buffer_use(buffer, mode_of(parameter, buffer));
    bound->bytes = sizeof(cl_mem);
    bound->handle = memory->handle;
    bound->is_svm = memory->svm != NULL;
    bound->value = bound->is_svm ? oclet_buffer_address(buffer) : &bound->handle;
    if (buffer->info.whole == buffer || bound->is_svm)
        return OCLET_OK;
    // Constant memory is limited, so there the length matters.
    bool exact = parameter->kind != OCLET_PARAMETER_GLOBAL || is_beside_another_part(self, buffer);
    if (buffer_lend_handle(buffer, exact, &bound->handle, &bound->adopted))
        return error_add_context("%s: argument %zu (%s)", self->kernel->signature.name, self->index + 1,
                                 parameter->name);
    bound->use.holder = bound->adopted;
    return OCLET_OK;
}

// It is adopted for as long as the launch is in flight, which is all that its place in the hazard order needs.
static oclet_status bind_mem(const binding *self) {
    const oclet_parameter *parameter = self->parameter;
    bound_argument *bound = self->bound;
    bound->handle = (cl_mem)self->arg->pointer;
    if (!bound->handle)
        return refuse(self, "the cl_mem is NULL; for a null pointer, pass OCLET_NULL");
    cl_mem_object_type type = 0;
    MEMORY_INFO(bound->handle, CL_MEM_TYPE, type);
    bool is_buffer = type == CL_MEM_OBJECT_BUFFER;
    if (is_buffer ? !takes_buffer(self) : !takes(self, OCLET_PARAMETER_IMAGE) && !takes(self, OCLET_PARAMETER_OTHER))
        return refuse(self, "it was given a cl_mem that is %s buffer", is_buffer ? "a" : "not a");
    size_t offset_bytes;
    const allocation *memory = allocation_adopt(context_of(self->kernel), bound->handle, NULL, &offset_bytes);
    if (!memory)
        return error_add_context("%s: argument %zu (%s)", self->kernel->signature.name, self->index + 1,
                                 parameter->name);
    bool only_reads =
        parameter->kind == OCLET_PARAMETER_CONSTANT || (!is_buffer && parameter->access == OCLET_READ_ONLY);
    bound->adopted = memory->resource->holder;
    bound->use = (memory_use){memory->resource, only_reads                             ? ACCESS_READ
                                                : parameter->access == OCLET_READ_ONLY ? ACCESS_CONST
                                                                                       : ACCESS_WRITE};
    bound->use.bytes = (extent){offset_bytes, memory->bytes};
    bound->bytes = sizeof(cl_mem);
    bound->value = &bound->handle;
    return OCLET_OK;
}

// An image of depth, or a typedef that could not be resolved, names none.
static bool names_another_kind(const oclet_parameter *parameter, oclet_image_kind given) {
    for (oclet_image_kind kind = OCLET_IMAGE_1D; kind <= OCLET_IMAGE_1D_BUFFER; kind++)
        if (kind != given && strcmp(parameter->type_name, oclet_image_kind_name(kind)) == 0)
            return true;
    return false;
}

// The name of the parameter's type, if that is one for images of depth, and this is such an image.
static const char *depth_type_of(const oclet_parameter *parameter, const oclet_image *image) {
    const char *name = image->info.kind == OCLET_IMAGE_2D_ARRAY ? "image2d_array_depth_t" : "image2d_depth_t";
    bool is_flat = image->info.kind == OCLET_IMAGE_2D || image->info.kind == OCLET_IMAGE_2D_ARRAY;
    bool fits =
        is_flat && image->info.format.image_channel_order == CL_DEPTH && strcmp(parameter->type_name, name) == 0;
    return fits ? name : NULL;
}

static oclet_status check_spelling(const binding *self, const char *type_name) {
    if (!respell_is_needed(self->kernel, self->parameter))
        return OCLET_OK;
    return refuse(self, "this driver cannot pass an object through a typedef; declare it as %s", type_name);
}

static oclet_status bind_image(const binding *self, oclet_image *image) {
    const oclet_parameter *parameter = self->parameter;
    oclet_access allowed = image->info.access;
    if (!takes(self, OCLET_PARAMETER_IMAGE))
        return refuse(self, "it was given %s", NAME_OF(image));
    if (names_another_kind(parameter, image->info.kind))
        return refuse(self, "%s is an %s", NAME_OF(image), oclet_image_kind_name(image->info.kind));
    if (allowed != OCLET_READ_WRITE && allowed != parameter->access && parameter->kind != OCLET_PARAMETER_UNKNOWN)
        return refuse(self, "%s is %s-only", NAME_OF(image), allowed == OCLET_READ_ONLY ? "read" : "write");
    const char *depth_type = depth_type_of(parameter, image), *type_name = parameter->type_name;
    if (!depth_type && text_has_word("image2d_depth_t image2d_array_depth_t", type_name, strlen(type_name)))
        return refuse(self, "%s is an %s of format %s", NAME_OF(image), oclet_image_kind_name(image->info.kind),
                      FORMAT_NAME(image->info.format));
    if (parameter->kind == OCLET_PARAMETER_IMAGE && parameter->access == OCLET_READ_WRITE &&
        !image_allows_read_write(context_of(image), &image->info))
        return refuse(self, "no kernel on this device may both read and write the format %s of %s",
                      FORMAT_NAME(image->info.format), NAME_OF(image));
    TRY(check_spelling(self, depth_type ? depth_type : oclet_image_kind_name(image->info.kind)));
    bool only_reads = parameter->access == OCLET_READ_ONLY || allowed == OCLET_READ_ONLY;
    self->bound->bytes = sizeof(cl_mem);
    self->bound->value = &image->handle;
    self->bound->image = image;
    self->bound->use = image_use(image, only_reads ? ACCESS_READ : ACCESS_WRITE);
    return OCLET_OK;
}

// A type that could not be learnt may be a typedef of sampler_t.
static oclet_status bind_sampler(const binding *self, oclet_sampler *sampler) {
    if (!takes(self, OCLET_PARAMETER_SAMPLER) &&
        !(takes(self, OCLET_PARAMETER_VALUE) && !self->parameter->element_bytes))
        return refuse(self, "it was given %s", NAME_OF(sampler));
    TRY(check_spelling(self, "sampler_t"));
    self->bound->bytes = sizeof(cl_sampler);
    self->bound->value = &sampler->handle;
    self->bound->use = (memory_use){&sampler->resource, ACCESS_READ};
    return OCLET_OK;
}

oclet_status argument_check_images(const oclet_kernel *kernel, bound_argument *arguments) {
    const oclet_parameter *parameters = kernel->signature.parameters;
    for (size_t i = 0; i < kernel->signature.parameter_count; i++) {
        const oclet_image *image = arguments[i].image;
        const binding self = {kernel, i, &parameters[i], NULL, &arguments[i]};
        if (image && !image->handle)
            return refuse(&self, "%s is empty", NAME_OF(image));
        for (size_t k = 0; image && parameters[i].kind == OCLET_PARAMETER_IMAGE && k < i; k++)
            if (arguments[k].image && arguments[k].image->handle == image->handle &&
                (parameters[i].access != OCLET_READ_ONLY || parameters[k].access != OCLET_READ_ONLY))
                return refuse(&self, "%s is also argument %zu (%s), and one of the two writes it", NAME_OF(image),
                              k + 1, parameters[k].name);
    }
    return OCLET_OK;
}

static oclet_status bind_object(const binding *self) {
    const object *given = self->arg->pointer;
    if (!given)
        return error_null_handle("%s: argument %zu (%s)", self->kernel->signature.name, self->index + 1,
                                 self->parameter->name);
    if (given->fate != FATE_ALIVE)
        return refuse(self, "%s %s", NAME_OF(given),
                      given->fate == FATE_CLOSED ? "is from a context that was closed" : "has been released");
    if (given->owner != self->kernel->base.owner)
        return refuse(self, "%s is from another context", NAME_OF(given));
    if (given->class == &buffer_class)
        return bind_buffer(self, (oclet_buffer *)given);
    if (given->class == &image_class)
        return bind_image(self, (oclet_image *)given);
    if (given->class == &sampler_class)
        return bind_sampler(self, (oclet_sampler *)given);
    return refuse(self, "it was given %s", NAME_OF(given));
}

static oclet_status bind_local(const binding *self) {
    size_t pointee_bytes = self->parameter->element_bytes * MAX(self->parameter->array_length, 1);
    size_t unit = self->arg->kind == OCLET_ARG_LOCAL_BYTES ? 1 : pointee_bytes, bytes;
    if (!takes(self, OCLET_PARAMETER_LOCAL))
        return refuse(self, "it was given local memory");
    if (unit == 0)
        return refuse(self, "the size of its elements is unknown; use OCLET_LOCAL_BYTES");
    if (self->arg->size > PTRDIFF_MAX)
        return refuse(self, "the count is negative (%td)", (ptrdiff_t)self->arg->size);
    if (__builtin_mul_overflow(self->arg->size, unit, &bytes))
        bytes = SIZE_MAX;
    self->bound->bytes = self->bound->local_bytes = MAX(bytes, 1); // drivers refuse none
    return OCLET_OK;
}

static oclet_status bind_null(const binding *self) {
    self->bound->bytes = sizeof(cl_mem);
    return takes_buffer(self) ? OCLET_OK : refuse(self, "it was given a null pointer%s", advice(self));
}

oclet_status argument_bind(const oclet_kernel *kernel, size_t index, const oclet_arg *arg, bound_argument *bound) {
    binding self = {kernel, index, &kernel->signature.parameters[index], arg, bound};
    bound->value = NULL;
    bound->is_svm = false;
    bound->adopted = NULL;
    bound->image = NULL;
    bound->local_bytes = 0;
    bound->use.resource = NULL;
    switch (arg->kind) {
    case OCLET_ARG_VALUE:
    case OCLET_ARG_COPY:
    case OCLET_ARG_NUMBER:
        return bind_value(&self);
    case OCLET_ARG_OBJECT:
        return bind_object(&self);
    case OCLET_ARG_LOCAL:
    case OCLET_ARG_LOCAL_BYTES:
        return bind_local(&self);
    case OCLET_ARG_MEM:
        return bind_mem(&self);
    case OCLET_ARG_NULL:
        return bind_null(&self);
    }
    return refuse(&self, "%d is not an oclet_arg_kind", (int)arg->kind);
}
