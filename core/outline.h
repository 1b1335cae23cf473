/* Finds the members of a JSON object without decoding them, in text that is just as the encoder writes it. */
#ifndef TEVL_OUTLINE_H
#define TEVL_OUTLINE_H

#include "buffer.h"

#include <stdbool.h>

/* It lends from the text. The key is without its quotes; the value starts after the `":` that follows it. */
typedef struct {
    const char *key;
    size_t key_size;
    const char *end; /* of the value */
} outline_member;

/*
 * Appends an outline_member for each member, in the order of the keys. It succeeds only for an object that
 * decoding and encoding would give back byte for byte, so every part of it is valid and may be copied as it
 * is. It may fail for a rare one that would: one with an escaped key, a \u escape, or very deep nesting.
 */
bool outline_read(const char *text, size_t size, buffer *members);

/* How many of these members have a key that sorts before this one, and whether the next has this very key. */
size_t outline_find(const outline_member *members, size_t count, const char *key, size_t key_size,
                    bool *found);

static inline const char *outline_value(const outline_member *member) {
    return member->key + member->key_size + 2;
}

#endif
