#include "program/cache/key.h"

#include "program/source/options.h"

// Signatures, logs, freedoms and group shapes are the library's own work, so its version counts. Raise this when they
// change between versions.
enum { REVISION = 4 };

void cache_identify_device(const oclet_device *device, text *identity) {
    const oclet_device_info *info = &device->info;
    const oclet_platform_info *platform = &info->platform->info;
    text_print(identity, "%s (%s, driver %s)\n%s\n%s\n%s\n%u\n%u\n%s", info->name, platform->name, info->driver_version,
               platform->version_text, info->version_text, info->vendor, info->vendor_id, info->address_bits,
               info->extensions);
}

digest program_fingerprint(const oclet_program *program) {
    return program->saved.bytes                ? program->saved.key
           : source_is_known(&program->source) ? source_digest(&program->source)
                                               : (digest){0};
}

static digest digest_of_device(const oclet_device *device) {
    text identity = {0};
    cache_identify_device(device, &identity);
    digest sum = digest_of(identity.data, identity.length);
    text_free(&identity);
    return sum;
}

static digest with_environment(digest key) {
    digest environment = options_environment_digest();
    digest_add(&key, &environment, sizeof environment);
    digest_add_string(&key, oclet_library_version());
    digest_add_number(&key, REVISION);
    return key;
}

digest cache_key_of_program(const oclet_program *program) {
    digest key = with_environment(source_digest(&program->source)), previous = {0};
    for (size_t i = 0; i < program->target_count; i++) {
        digest device = digest_of_device(program_target(program, i));
        if (!digest_equal(device, previous)) // one binary serves any number of like devices
            digest_add(&key, &device, sizeof device);
        previous = device;
    }
    return key;
}

digest cache_key_of_tuning(const oclet_kernel *kernel, size_t device_index) {
    const oclet_device *device = context_of(kernel)->info.devices[device_index];
    digest key = program_fingerprint(kernel_program(kernel)), identity = digest_of_device(device);
    if (digest_is_zero(key))
        return key;
    digest_add_string(&key, kernel->signature.name);
    digest_add(&key, &identity, sizeof identity);
    digest_add_number(&key, device->info.compute_units); // a part of a device has the identity of the whole
    return with_environment(key);
}
