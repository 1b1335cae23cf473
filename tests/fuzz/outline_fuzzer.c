/* Fuzzes the `outline` property of properties.lua. */
#include "harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    check_property("outline", data, size);
    return 0;
}
