/* What the fuzzers share: libFuzzer's entry point, and a Lua state with tevl's modules in it. */
#ifndef TEVL_FUZZ_HARNESS_H
#define TEVL_FUZZ_HARNESS_H

#include <stddef.h>
#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Calls a function of tests/fuzz/properties.lua on the input, and aborts if it raises. */
void check_property(const char *name, const uint8_t *data, size_t size);

#endif
