/* Gives each element of one or two outputs the element of their packed copies that its item names. */

#define PERMUTE(name, whole, copy)                                                                                     \
    name##_put(&source, OUTPUT_AS(name##_stored, whole), index, ((global const name##_stored *)copy)[origin])

KERNEL oclet_permute(TRAVERSAL_PARAMETERS, OUTPUT(keys), OUTPUT(values), global const void *old_keys,
                     global const void *old_values EXTRA_PARAMETERS) {
    const tile_source source = TILE_SOURCE;
    EACH_OF_GROUP(index, count) {
        uint origin = tile_item(&source, index);
        PERMUTE(oclet_out, keys, old_keys);
#if HAS_VALUES
        PERMUTE(oclet_out1, values, old_values);
#endif
    }
}
