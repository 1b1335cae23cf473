/* A growable run of bytes. A zeroed struct is an empty buffer. */
#ifndef TEVL_BUFFER_H
#define TEVL_BUFFER_H

#include <stddef.h>
#include <string.h>

typedef struct {
    char *data;
    size_t size;
    size_t capacity;
} buffer;

/* As calloc, but ends the process when memory runs out: no caller could do better. */
void *allocate(size_t size);

void buffer_grow(buffer *b, size_t extra);
void buffer_free(buffer *b);

/* Room for `count` bytes at the end. The caller adds to `size` what it writes there. */
static inline char *buffer_room(buffer *b, size_t count) {
    if (!b->data || count > b->capacity - b->size)
        buffer_grow(b, count);
    return b->data + b->size;
}

static inline void buffer_append(buffer *b, const void *bytes, size_t count) {
    if (count == 0)
        return;
    memcpy(buffer_room(b, count), bytes, count);
    b->size += count;
}

static inline void buffer_append_byte(buffer *b, char byte) {
    *buffer_room(b, 1) = byte;
    b->size++;
}

static inline void buffer_append_string(buffer *b, const char *string) {
    buffer_append(b, string, strlen(string));
}

/* Never NULL, and not terminated. */
static inline const char *buffer_bytes(const buffer *b) {
    return b->data ? b->data : "";
}

#endif
