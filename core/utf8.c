/* Reading and mending UTF-8 that may be broken. */
#include "utf8.h"

#include <utf8proc.h>

size_t utf8_read(const char *at, const char *end, int32_t *codepoint) {
    utf8proc_ssize_t length = utf8proc_iterate((const utf8proc_uint8_t *)at, end - at, codepoint);
    if (length > 0)
        return (size_t)length;
    *codepoint = -1;
    return 1;
}

bool utf8_is_ascii(const char *text, size_t size) {
    unsigned char seen = 0;
    for (size_t i = 0; i < size; i++)
        seen |= (unsigned char)text[i];
    return seen < 0x80;
}

void utf8_append_mended(buffer *out, const char *text, size_t size) {
    const char *end = text + size;
    while (text < end) {
        int32_t codepoint;
        size_t length = utf8_read(text, end, &codepoint);
        if (codepoint < 0)
            buffer_append_string(out, UTF8_REPLACEMENT);
        else
            buffer_append(out, text, length);
        text += length;
    }
}
