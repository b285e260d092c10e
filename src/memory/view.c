/* Buffers that stand on memory which is already there: views, and adopted handles. */
#include "driver/driver.h"
#include "memory/access.h"
#include "memory/elements.h"
#include "memory/placement.h"

static oclet_buffer *create_view(oclet_buffer *whole, const char *label, const oclet_layout *layout,
                                 size_t offset_bytes) {
    oclet_buffer *view = buffer_create_empty(context_of(whole), label, layout);
    if (view) {
        view->info.whole = object_lend(whole);
        view->info.offset_bytes = offset_bytes;
        view->allocation = whole->allocation;
        view->scratch = whole->scratch;
    }
    return view;
}

oclet_buffer *view_at(const oclet_buffer *model, const placed_shape *place) {
    const oclet_layout layout = {model->info.layout.type, place->element_bytes, shape_count(&place->shape)};
    oclet_buffer *view = create_view(model->info.whole, model->base.label, &layout, place->first_byte);
    if (view) {
        buffer_set_shape(view, &place->shape, true);
        view->host_byte_order = model->host_byte_order;
    }
    return view;
}

// A view's elements are first placed as if its parent were contiguous, and started at byte 0.
typedef struct view_plan {
    oclet_layout layout;
    placed_shape place;
    bool has_shape;
} view_plan;

static oclet_status plan_range(view_plan *self, const oclet_buffer *parent, const oclet_view_desc *desc,
                               const char *call) {
    const oclet_buffer_info *old = &parent->info;
    TRY(layout_check_range(&old->layout, parent, desc->offset, desc->count, call));
    size_t bytes = desc->count * old->layout.element_bytes, unit = self->layout.element_bytes;
    if (bytes % unit != 0)
        return FAIL_INVALID("%s: %zu bytes do not divide into %s", call, bytes, ELEMENTS_OF(&self->layout));
    self->has_shape = !old->is_contiguous && desc->count == old->layout.count && unit == old->layout.element_bytes;
    self->place.shape = self->has_shape ? shape_contiguous(old->rank, old->shape) : shape_flat(bytes / unit);
    return OCLET_OK;
}

static oclet_status plan_shape(view_plan *self, const oclet_buffer *parent, const oclet_view_desc *desc,
                               const char *call) {
    const oclet_layout *old = &parent->info.layout;
    const shape *elements = &self->place.shape;
    const shape_span span = shape_get_span(elements);
    size_t unit = self->layout.element_bytes, bytes = shape_count(elements) * unit, first = self->place.first_byte;
    self->has_shape = true;
    if (desc->count != 0 && (bytes % old->element_bytes != 0 || bytes / old->element_bytes != desc->count))
        return FAIL_INVALID("%s: the count is %zu, but the shape %s has %zu of %s; leave the count out", call,
                            desc->count, SHAPE_NAME(elements), bytes / unit, ELEMENTS_OF(&self->layout));
    if (desc->offset > PTRDIFF_MAX)
        return FAIL_INVALID("%s: the offset is negative (%td)", call, (ptrdiff_t)desc->offset);
    if (bytes > 0 && span.before * unit > first)
        return FAIL_INVALID("%s: the view of shape %s from offset %zu reaches before the start of %s; the offset is "
                            "that of its first element, not its lowest",
                            call, SHAPE_NAME(elements), desc->offset, NAME_OF(parent));
    if (bytes > 0 && (desc->offset > old->count || (span.count - span.before) * unit > layout_bytes(old) - first))
        return FAIL_INVALID(
            "%s: the view of shape %s from offset %zu reaches past the end of %s, which has %zu element%s", call,
            SHAPE_NAME(elements), desc->offset, NAME_OF(parent), old->count, plural(old->count));
    return OCLET_OK;
}

static oclet_status place_in_parent(view_plan *self, const oclet_buffer *parent, const char *call) {
    const placed_shape outer = buffer_placement(parent);
    bool is_empty = self->layout.count == 0;
    if (parent->info.is_contiguous && !(is_empty && self->has_shape))
        self->place.first_byte += outer.first_byte;
    else if (is_empty)
        self->place.first_byte = 0;
    else if (!placement_compose(&self->place, &outer))
        return FAIL_INVALID(
            "%s: no strides could give that view of shape %s, as %s is not contiguous; use "
            "oclet_buffer_slice or oclet_buffer_transpose, or oclet_copy it to a new buffer, to pack it",
            call, SHAPE_NAME(&self->place.shape), NAME_OF(parent));
    // OpenCL C aligns a number or a vector to its size.
    if (self->layout.type != OCLET_STRUCT && self->place.first_byte % self->layout.element_bytes != 0)
        return FAIL_INVALID("%s: a view of %s must start at a multiple of %zu bytes, not at %zu", call,
                            ELEMENTS_OF(&self->layout), self->layout.element_bytes, self->place.first_byte);
    return OCLET_OK;
}

static oclet_status plan_view(view_plan *self, const oclet_buffer *parent, const oclet_view_desc *desc,
                              const char *call) {
    TRY(object_check(parent, &buffer_class, NULL, call));
    if (!desc)
        return FAIL_INVALID("%s: the descriptor is NULL", call);
    self->layout = parent->info.layout;
    if (desc->type || desc->element_bytes)
        TRY(layout_init(&self->layout, desc->type, desc->element_bytes, 0, call));
    size_t unit = self->place.element_bytes = self->layout.element_bytes;
    self->place.first_byte = desc->offset * parent->info.layout.element_bytes;
    TRY(placement_check_sizes(desc->rank, desc->shape, 0, unit, &self->place.shape, call));
    TRY(placement_check_strides(desc, unit, &self->place.shape, call));
    TRY(desc->rank > 0 ? plan_shape(self, parent, desc, call) : plan_range(self, parent, desc, call));
    self->layout.count = shape_count(&self->place.shape);
    TRY(place_in_parent(self, parent, call));
    if (desc->access && parent->info.access && desc->access != parent->info.access)
        return FAIL_INVALID("%s: a view cannot allow what %s forbids", call, NAME_OF(parent));
    return OCLET_OK;
}

static oclet_status inherit(oclet_buffer *view, const oclet_buffer *parent, const oclet_view_desc *desc,
                            const char *call) {
    const oclet_layout *own = &view->info.layout, *old = &parent->info.layout;
    bool keeps_name = !desc->struct_name && own->type == old->type && own->element_bytes == old->element_bytes;
    TRY(buffer_set_struct_name(view, keeps_name ? parent->info.struct_name : desc->struct_name, call));
    return buffer_set_modes(view, desc->access ? desc->access : parent->info.access,
                            desc->host_byte_order ? desc->host_byte_order : parent->host_byte_order, call);
}

oclet_buffer *view_create(oclet_buffer *parent, const oclet_view_desc *desc, const char *call) {
    view_plan plan;
    if (plan_view(&plan, parent, desc, call) != OCLET_OK)
        return buffer_publish(NULL, error_last_status());
    oclet_buffer *view = create_view(parent->info.whole, desc->label ? desc->label : parent->base.label, &plan.layout,
                                     plan.place.first_byte);
    if (view)
        buffer_set_shape(view, &plan.place.shape, plan.has_shape);
    return buffer_publish(view, view ? inherit(view, parent, desc, call) : error_last_status());
}

oclet_buffer *oclet_buffer_view(oclet_buffer *parent, const oclet_view_desc *desc) {
    return view_create(parent, desc, __func__);
}

// Finds the handle, unless that takes a part of the allocation.
static bool has_handle(const oclet_buffer *buffer, bool exact, cl_mem *handle) {
    size_t bytes = layout_bytes(&buffer->info.layout);
    bool is_all = exact ? bytes == layout_bytes(&buffer->info.whole->info.layout) : buffer->info.offset_bytes == 0;
    const part_lease *lease = buffer->lease;
    *handle = bytes == 0 ? NULL : is_all ? buffer->allocation->handle : lease ? lease->handle : buffer->adopted;
    return bytes == 0 || *handle;
}

static oclet_status take_part(const oclet_buffer *view, part_lease **lease) {
    uint32_t alignment = context_of(view)->info.alignment_bytes;
    if (view->info.offset_bytes % alignment != 0)
        return FAIL_INVALID("%s starts at byte %zu, but a kernel or a raw call needs a multiple of %u bytes; pass the "
                            "whole buffer and an offset",
                            NAME_OF(view), view->info.offset_bytes, alignment);
    *lease = part_lease_take(view->allocation, view->info.offset_bytes, layout_bytes(&view->info.layout), view);
    return *lease ? OCLET_OK : error_last_status();
}

oclet_status buffer_driver_handle(oclet_buffer *buffer, cl_mem *handle) {
    while (!has_handle(buffer, true, handle)) {
        part_lease *lease = NULL;
        TRY(take_part(buffer, &lease));
        if (!atomic_compare_exchange_strong(&buffer->lease, &(part_lease *){NULL}, lease))
            object_unref(lease);
    }
    return OCLET_OK;
}

oclet_status buffer_lend_handle(oclet_buffer *buffer, bool exact, cl_mem *handle, object **holder) {
    if (has_handle(buffer, exact, handle)) {
        *holder = object_ref(buffer);
        return OCLET_OK;
    }
    part_lease *lease = NULL;
    TRY(take_part(buffer, &lease));
    *holder = (object *)lease;
    *handle = lease ? lease->handle : NULL;
    return OCLET_OK;
}

cl_mem oclet_buffer_handle(oclet_buffer *buffer) {
    cl_mem handle;
    if (buffer_check(buffer, NULL, __func__) || buffer_driver_handle(buffer, &handle) ||
        allocation_export(buffer->allocation))
        return NULL;
    return handle;
}

static oclet_status describe_adopted(oclet_context *context, cl_mem handle, const oclet_buffer_desc *desc,
                                     oclet_buffer_info *info, shape *elements) {
    const char *call = "oclet_buffer_adopt";
    TRY(object_check(context, &context_class, NULL, call));
    if (!handle)
        return error_null_handle("%s: the handle", call);
    if (!desc)
        return FAIL_INVALID("%s: the descriptor is NULL", call);
    if (desc->data)
        return FAIL_INVALID("%s: an adopted buffer keeps its contents, and takes no data; use oclet_write", call);
    cl_mem_object_type kind;
    cl_mem_flags flags;
    size_t bytes;
    cl_int code;
    if ((code = MEMORY_INFO(handle, CL_MEM_TYPE, kind)) || (code = MEMORY_INFO(handle, CL_MEM_FLAGS, flags)) ||
        (code = MEMORY_INFO(handle, CL_MEM_SIZE, bytes)))
        return error_from_driver(code, "cannot adopt the cl_mem");
    if (kind != CL_MEM_OBJECT_BUFFER)
        return FAIL_INVALID("%s: the cl_mem is not a buffer", call);
    info->access = access_of_flags(flags);
    TRY(layout_init(&info->layout, desc->type, desc->element_bytes, 0, call));
    size_t unit = info->layout.element_bytes, fitting = bytes / unit;
    TRY(placement_check_sizes(desc->rank, desc->shape, desc->rank > 0 ? desc->count : fitting, unit, elements, call));
    if ((info->layout.count = shape_count(elements)) > fitting)
        return FAIL_INVALID("%s: the shape %s has %zu elements, but the cl_mem has room for %zu", call,
                            SHAPE_NAME(elements), info->layout.count, fitting);
    return OCLET_OK;
}

// It is a view of a hidden buffer of bytes, which covers the handle or, for a sub-buffer, its parent.
static oclet_buffer *adopt(oclet_context *context, cl_mem handle, const char *label, const oclet_layout *layout) {
    size_t offset_bytes;
    allocation *memory = allocation_adopt(context, handle, label, &offset_bytes);
    oclet_buffer *whole =
        memory ? buffer_create_empty(context, label, &(oclet_layout){OCLET_UCHAR, 1, memory->bytes}) : NULL;
    if (!whole) {
        object_unref(memory ? memory->resource->holder : NULL);
        return NULL;
    }
    whole->allocation = memory;
    oclet_buffer *view = create_view(whole, label, layout, offset_bytes);
    object_unref(whole);
    if (view && memory_handle_retain(handle, &view->adopted) == OCLET_OK)
        return view;
    object_unref(view);
    return NULL;
}

oclet_buffer *oclet_buffer_adopt(oclet_context *context, cl_mem handle, const oclet_buffer_desc *desc) {
    oclet_buffer_info info = {0};
    shape elements;
    oclet_buffer *buffer = describe_adopted(context, handle, desc, &info, &elements) == OCLET_OK
                               ? adopt(context, handle, desc->label, &info.layout)
                               : NULL;
    if (!buffer)
        return buffer_publish(NULL, error_last_status());
    buffer->info.whole->info.access = info.access;
    buffer->info.whole->is_under_adopted = true;
    buffer_set_shape(buffer, &elements, desc->rank > 0);
    oclet_status status = buffer_set_modes(buffer, info.access, desc->host_byte_order, __func__);
    return buffer_publish(buffer,
                          status == OCLET_OK ? buffer_set_struct_name(buffer, desc->struct_name, __func__) : status);
}
