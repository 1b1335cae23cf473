/* JSON at the level of bytes: quoting for the encoder, and screening for lua-cjson's decoder. */
#ifndef TEVL_JSON_H
#define TEVL_JSON_H

#include "buffer.h"

#include <stdbool.h>

/* Opens a string that stands for a number or for "no elements". Valid UTF-8 never holds this byte. */
#define JSON_MARK '\xFF'

typedef struct {
    const char *problem; /* NULL when the text passed */
    size_t offset;       /* of the problem */
    bool rewritten;      /* `out` holds the text to decode; otherwise the input will do */
    bool mended;         /* broken Unicode was replaced */
} json_screening;

/*
 * Refuses the tokens that lua-cjson wrongly accepts, mends the Unicode that it fails on or passes on, and
 * wraps in marked strings what it would lose: `[]`, floats and long integers. The grammar is left to it.
 */
json_screening json_screen(const char *text, size_t size, buffer *out);

typedef bool json_key_test(const char *key, size_t size, void *context);

/*
 * Appends an object's text with 0 in place of each top-level list or object whose key passes the test.
 * Only quotes and brackets are read. Where they do not balance, the result is not JSON either.
 */
void json_omit(const char *text, size_t size, json_key_test *omitted, void *context, buffer *out);

/* Appends a JSON string that is valid UTF-8, whatever the bytes. */
void json_append_string(buffer *out, const char *text, size_t size);

/* Appends the shortest form that reads back as the same float; null where JSON has none. */
void json_append_float(buffer *out, double number);

#endif
