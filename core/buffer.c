/* A growable run of bytes. */
#include "buffer.h"

#include <stdio.h>
#include <stdlib.h>

enum { FIRST_CAPACITY = 256, EXIT_RESULTS_LOST = 3 };

static void *must_have(void *memory) {
    if (!memory) {
        fputs("tevl: out of memory\n", stderr);
        _Exit(EXIT_RESULTS_LOST);
    }
    return memory;
}

void *allocate(size_t size) {
    return must_have(calloc(1, size));
}

void buffer_grow(buffer *b, size_t extra) {
    size_t capacity = b->capacity ? b->capacity * 2 : FIRST_CAPACITY;
    if (capacity < b->size + extra)
        capacity = b->size + extra;
    b->data = must_have(realloc(b->data, capacity));
    b->capacity = capacity;
}

void buffer_free(buffer *b) {
    free(b->data);
    *b = (buffer){0};
}
