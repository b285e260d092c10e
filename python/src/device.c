#include "device.h"

#include "sizes.h"

static PyTypeObject *device_type;
static PyObject *known; // by address, so that each device is one object

PyObject *device_wrap(oclet_device *device) {
    PyObject *address = PyLong_FromVoidPtr(device);
    PyObject *self = address ? Py_XNewRef(PyDict_GetItem(known, address)) : NULL;
    if (address && !self && (self = handle_wrap(device_type, device, NULL, NULL)) &&
        PyDict_SetItem(known, address, self) < 0)
        Py_CLEAR(self);
    Py_XDECREF(address);
    return self;
}

oclet_device *device_read(PyObject *given) {
    return Py_IS_TYPE(given, device_type) ? object_of(given) : calls_refuse_type(given, "device", "a Device");
}

static const oclet_device_info *info_of(PyObject *self) {
    return oclet_device_get_info(object_of(self));
}

#define GETTER(name, value)                                                                                            \
    static PyObject *get_##name(PyObject *self, void *Py_UNUSED(unused)) {                                             \
        const oclet_device_info *info = info_of(self);                                                                 \
        return value;                                                                                                  \
    }
GETTER(platform, calls_text(oclet_platform_get_info(info->platform)->name))
GETTER(type, calls_text(oclet_device_type_name(info->type)))
GETTER(version, Py_BuildValue("ii", info->version.major, info->version.minor))
GETTER(max_group_shape, sizes_tuple(info->max_group_shape, 3))
GETTER(max_group_size, PyLong_FromSize_t(info->max_group_size))

#define FIELD_GETTER(name, type, convert)                                                                              \
    static PyObject *name(PyObject *self, void *offset) {                                                              \
        return convert(*(type const *)((const char *)info_of(self) + (size_t)offset));                                 \
    }
FIELD_GETTER(get_text, const char *, calls_text) // NOLINT(bugprone-macro-parentheses)
FIELD_GETTER(get_flag, bool, PyBool_FromLong)
FIELD_GETTER(get_32, uint32_t, PyLong_FromUnsignedLong)
FIELD_GETTER(get_64, uint64_t, PyLong_FromUnsignedLongLong)

// clang-format off
#define FIELD(name, doc) \
    {#name, _Generic((oclet_device_info){0}.name, const char *: get_text, bool: get_flag, uint32_t: get_32, \
                     uint64_t: get_64), NULL, doc, (void *)offsetof(oclet_device_info, name)}
// clang-format on

// NOLINTBEGIN(performance-no-int-to-ptr): a closure is a pointer
static PyGetSetDef properties[] = {
    FIELD(name, "The device's name."),
    FIELD(vendor, "Who made it."),
    FIELD(driver_version, "As the driver gives it."),
    FIELD(extensions, "Their names, separated by spaces."),
    FIELD(doubles, "Whether kernels can compute in double precision."),
    FIELD(halves, "Whether kernels can compute in half precision."),
    FIELD(shares_memory, "Whether it uses the host's memory, as CPUs and integrated GPUs do."),
    FIELD(compute_units, "Its cores or multiprocessors."),
    FIELD(clock_mhz, "Their highest frequency."),
    FIELD(memory_bytes, "Its global memory."),
    FIELD(max_allocation_bytes, "The largest buffer."),
    FIELD(local_memory_bytes, "For each work-group."),
    {"platform", get_platform, NULL, "The name of its platform."},
    {"type", get_type, NULL, "'gpu', 'cpu', 'accelerator' or 'custom'."},
    {"version", get_version, NULL, "Of OpenCL, such as (3, 0)."},
    {"max_group_size", get_max_group_size, NULL, "The most items in a work-group."},
    {"max_group_shape", get_max_group_shape, NULL, "The most along each dimension."},
    {NULL},
};
// NOLINTEND(performance-no-int-to-ptr)

static PyObject *represent(PyObject *self) {
    const oclet_device_info *info = info_of(self);
    return PyUnicode_FromFormat("<oclet.Device %s: %s, %u units, %llu MiB, on %s>", oclet_device_type_name(info->type),
                                info->name, info->compute_units, (unsigned long long)(info->memory_bytes >> 20),
                                oclet_platform_get_info(info->platform)->name);
}

static PyObject *list_devices(PyObject *Py_UNUSED(module), PyObject *args, PyObject *keywords) {
    oclet_device_filter filter = {"all"};
    size_t count = 0;
    if (!PARSE(args, keywords, "|s:devices", NAMES("selector"), &filter.selector) ||
        !CALL(oclet_device_select_all(&filter, NULL, 0, &count)))
        return NULL;
    oclet_device **devices = PyMem_Calloc(count, sizeof(oclet_device *));
    if (!devices)
        return PyErr_NoMemory();
    PyObject *list = CALL(oclet_device_select_all(&filter, devices, count, &count)) ? PyList_New(0) : NULL;
    for (size_t i = 0; list && i < count; i++) {
        PyObject *device = device_wrap(devices[i]);
        if (!device || PyList_Append(list, device) < 0)
            Py_CLEAR(list);
        Py_XDECREF(device);
    }
    PyMem_Free(devices);
    return list;
}

bool device_init(PyObject *module) {
    static PyMethodDef functions[] = {
        KEYWORD_METHOD("devices", list_devices, "(selector='all')",
                       "The devices that match a selector, such as 'gpu' or 'nvidia', the best first."),
        {NULL},
    };
    PyType_Slot slots[] = {{Py_tp_doc, (void *)"An OpenCL device. oclet.devices() lists them."},
                           {Py_tp_dealloc, handle_free},
                           {Py_tp_getset, properties},
                           {Py_tp_repr, represent},
                           {0}};
    return (known = PyDict_New()) &&
           (device_type = handle_add_type(module, "oclet.Device", slots, NULL, MADE_BY_METHODS)) &&
           PyModule_AddFunctions(module, functions) == 0;
}
