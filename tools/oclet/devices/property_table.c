#include "property.h"

#define NAMED(constant)                                                                                                \
    { constant, #constant }

// clang-format off
static const named_constant device_types[] = {
    NAMED(CL_DEVICE_TYPE_DEFAULT), NAMED(CL_DEVICE_TYPE_CPU), NAMED(CL_DEVICE_TYPE_GPU),
    NAMED(CL_DEVICE_TYPE_ACCELERATOR), NAMED(CL_DEVICE_TYPE_CUSTOM), {0}};
static const named_constant executions[] = {NAMED(CL_EXEC_KERNEL), NAMED(CL_EXEC_NATIVE_KERNEL), {0}};
static const named_constant partitions[] = {
    NAMED(CL_DEVICE_PARTITION_EQUALLY), NAMED(CL_DEVICE_PARTITION_BY_COUNTS),
    NAMED(CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN), {0x4052, "CL_DEVICE_PARTITION_BY_NAMES_INTEL"}, {0}};
static const named_constant affinity_domains[] = {
    NAMED(CL_DEVICE_AFFINITY_DOMAIN_NUMA), NAMED(CL_DEVICE_AFFINITY_DOMAIN_L4_CACHE),
    NAMED(CL_DEVICE_AFFINITY_DOMAIN_L3_CACHE), NAMED(CL_DEVICE_AFFINITY_DOMAIN_L2_CACHE),
    NAMED(CL_DEVICE_AFFINITY_DOMAIN_L1_CACHE), NAMED(CL_DEVICE_AFFINITY_DOMAIN_NEXT_PARTITIONABLE), {0}};
static const named_constant cache_types[] = {
    NAMED(CL_NONE), NAMED(CL_READ_ONLY_CACHE), NAMED(CL_READ_WRITE_CACHE), {0}};
static const named_constant local_memory_types[] = {NAMED(CL_NONE), NAMED(CL_LOCAL), NAMED(CL_GLOBAL), {0}};
static const named_constant svm_capabilities[] = {
    NAMED(CL_DEVICE_SVM_COARSE_GRAIN_BUFFER), NAMED(CL_DEVICE_SVM_FINE_GRAIN_BUFFER),
    NAMED(CL_DEVICE_SVM_FINE_GRAIN_SYSTEM), NAMED(CL_DEVICE_SVM_ATOMICS), {0}};
static const named_constant atomics[] = {
    NAMED(CL_DEVICE_ATOMIC_ORDER_RELAXED), NAMED(CL_DEVICE_ATOMIC_ORDER_ACQ_REL), NAMED(CL_DEVICE_ATOMIC_ORDER_SEQ_CST),
    NAMED(CL_DEVICE_ATOMIC_SCOPE_WORK_ITEM), NAMED(CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP),
    NAMED(CL_DEVICE_ATOMIC_SCOPE_DEVICE), NAMED(CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES), {0}};
static const named_constant float_features[] = {
    NAMED(CL_FP_DENORM), NAMED(CL_FP_INF_NAN), NAMED(CL_FP_ROUND_TO_NEAREST), NAMED(CL_FP_ROUND_TO_ZERO),
    NAMED(CL_FP_ROUND_TO_INF), NAMED(CL_FP_FMA), NAMED(CL_FP_SOFT_FLOAT), NAMED(CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT),
    {0}};
static const named_constant dot_products[] = {
    {1, "CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_PACKED_KHR"}, {2, "CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_KHR"},
    {0}};
static const named_constant queue_properties[] = {
    NAMED(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE), NAMED(CL_QUEUE_PROFILING_ENABLE), NAMED(CL_QUEUE_ON_DEVICE),
    NAMED(CL_QUEUE_ON_DEVICE_DEFAULT), {0}};
static const named_constant device_enqueues[] = {
    NAMED(CL_DEVICE_QUEUE_SUPPORTED), NAMED(CL_DEVICE_QUEUE_REPLACEABLE_DEFAULT), {0}};

const property properties[] = {
#define SECTION(title) {title},
#define CORE(name, version, ...) {#name, name, version, NULL, __VA_ARGS__},
#define EXTENSION(name, code, extension, ...) {#name, code, 0, extension, __VA_ARGS__},
#include "properties.def"
};
// clang-format on

const size_t property_count = COUNT_OF(properties);
