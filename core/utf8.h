/* Reading and mending UTF-8 that may be broken. */
#ifndef TEVL_UTF8_H
#define TEVL_UTF8_H

#include "buffer.h"

#include <stdbool.h>
#include <stdint.h>

#define UTF8_REPLACEMENT "\xEF\xBF\xBD"

/* Reads the character at `at` (before `end`) and returns its length. A stray byte is one long and reads as
 * -1. */
size_t utf8_read(const char *at, const char *end, int32_t *codepoint);

bool utf8_is_ascii(const char *text, size_t size);

/* Appends the text with U+FFFD in place of each stray byte. */
void utf8_append_mended(buffer *out, const char *text, size_t size);

#endif
