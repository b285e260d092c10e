/* Takes any bytes as a driver's answer about the property that the first byte picks. */
#include "fuzz.h"

#include "tools/oclet/devices/property.h"
#include "tools/oclet/json.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size == 0)
        return 0;
    char *answer = terminated(data + 1, size - 1, 1), *shown = printable(answer);
    REQUIRE(g_utf8_validate(shown, -1, NULL) && !strchr(shown, '\x1b'));
    json_t *value = property_decode(&properties[data[0] % property_count], answer, size - 1);
    char *printed = json_dumps(value, JSON_ENCODE_ANY);
    json_t *again = printed ? json_loads(printed, JSON_DECODE_ANY, NULL) : NULL;
    REQUIRE(json_equal(value, again));
    json_decref(again);
    json_decref(value);
    free(printed);
    g_free(shown);
    free(answer);
    return 0;
}
