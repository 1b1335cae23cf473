/* Finds the members of a JSON object without decoding them, in text that is just as the encoder writes it. */
#include "outline.h"

#include "json.h"
#include "plain.h"
#include "utf8.h"

#include <stdlib.h>

enum { DEEPEST = 64, DIGITS_IN_AN_INTEGER = 18, LONGEST_FLOAT = 31 };

/* Each skip_ function returns the end of the thing that starts at `at`, or NULL if that is not well formed.
 */
static const char *skip_value(const char *at, const char *end, int depth);

static inline bool is_at(const char *at, const char *end, char c) {
    return at && at < end && *at == c;
}

static const char *skip_wide(const char *at, const char *end) {
    int32_t codepoint;
    size_t length = utf8_read(at, end, &codepoint);
    return codepoint >= 0x80 ? at + length : NULL;
}

static inline const char *skip_escape(const char *at, const char *end) {
    int c = end - at >= 2 ? at[1] : 0;
    return c == '"' || c == 'n' || c == '\\' || c == 'r' || c == 't' ? at + 2 : NULL;
}

/* A key may hold no escape, so that its text sorts as it does. */
static inline const char *skip_string(const char *at, const char *end, bool is_key) {
    for (at++; at && (at = skip_plain(at, end)) < end;) {
        if (*at == '"')
            return at + 1;
        at = *at == '\\' && !is_key ? skip_escape(at, end) : skip_wide(at, end);
    }
    return NULL;
}

static const char *skip_float(const char *at, const char *end) {
    static buffer written;
    char text[LONGEST_FLOAT + 1] = {0};
    memcpy(text, at, end - at < LONGEST_FLOAT ? (size_t)(end - at) : LONGEST_FLOAT);
    size_t size = strspn(text, "0123456789+-.e");
    written.size = 0;
    json_append_float(&written, strtod(text, NULL));
    return written.size == size && memcmp(written.data, text, size) == 0 ? at + size : NULL;
}

static const char *skip_number(const char *start, const char *end) {
    const char *digits = start + (*start == '-'), *at = digits;
    while (at < end && *at >= '0' && *at <= '9')
        at++;
    if (is_at(at, end, '.') || is_at(at, end, 'e'))
        return skip_float(start, end);
    bool is_shortest = at > digits && (*digits != '0' || at == start + 1);
    return is_shortest && at - digits <= DIGITS_IN_AN_INTEGER ? at : NULL;
}

static inline const char *skip_word(const char *at, const char *end, const char *word) {
    size_t size = strlen(word);
    return (size_t)(end - at) >= size && memcmp(at, word, size) == 0 ? at + size : NULL;
}

static const char *skip_array(const char *at, const char *end, int depth) {
    if (is_at(at + 1, end, ']'))
        return at + 2;
    do
        at = skip_value(at + 1, end, depth);
    while (is_at(at, end, ','));
    return is_at(at, end, ']') ? at + 1 : NULL;
}

static inline int compare_keys(const outline_member *member, const char *key, size_t key_size) {
    for (size_t i = 0; i < member->key_size && i < key_size; i++)
        if (member->key[i] != key[i])
            return (unsigned char)member->key[i] - (unsigned char)key[i];
    return (member->key_size > key_size) - (member->key_size < key_size);
}

/* `members` may be NULL. */
static const char *skip_object(const char *at, const char *end, int depth, buffer *members) {
    if (is_at(at + 1, end, '}'))
        return at + 2;
    outline_member last = {0};
    do {
        const char *colon = is_at(at + 1, end, '"') ? skip_string(at + 1, end, true) : NULL;
        if (!is_at(colon, end, ':'))
            return NULL;
        const char *key = at + 2;
        size_t key_size = (size_t)(colon - 1 - key);
        if (last.key && compare_keys(&last, key, key_size) >= 0)
            return NULL;
        at = is_at(colon + 1, end, '"') ? skip_string(colon + 1, end, false)
                                        : skip_value(colon + 1, end, depth);
        last = (outline_member){.key = key, .key_size = key_size, .end = at};
        if (members)
            buffer_append(members, &last, sizeof last);
    } while (is_at(at, end, ','));
    return is_at(at, end, '}') ? at + 1 : NULL;
}

static const char *skip_value(const char *at, const char *end, int depth) {
    if (at == end || depth > DEEPEST)
        return NULL;
    switch (*at) {
    case '"':
        return skip_string(at, end, false);
    case '{':
        return skip_object(at, end, depth + 1, NULL);
    case '[':
        return skip_array(at, end, depth + 1);
    case 't':
        return skip_word(at, end, "true");
    case 'f':
        return skip_word(at, end, "false");
    case 'n':
        return skip_word(at, end, "null");
    default:
        return skip_number(at, end);
    }
}

bool outline_read(const char *text, size_t size, buffer *members) {
    return size > 0 && *text == '{' && skip_object(text, text + size, 1, members) == text + size;
}

size_t outline_find(const outline_member *members, size_t count, const char *key, size_t key_size,
                    bool *found) {
    size_t low = 0, high = count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        int order = compare_keys(&members[middle], key, key_size);
        if (order == 0) {
            *found = true;
            return middle;
        }
        if (order < 0)
            low = middle + 1;
        else
            high = middle;
    }
    *found = false;
    return low;
}
