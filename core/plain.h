/* Finds the runs of bytes that a JSON string holds as they are: printable ASCII, but for quotes and
 * backslashes. */
#ifndef TEVL_PLAIN_H
#define TEVL_PLAIN_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

enum { WORD = 8 };

static inline bool is_plain(char c) {
    return (signed char)c >= 0x20 && c != '"' && c != '\\';
}

/* How many of the eight bytes at `at` come before the first that is not plain. */
static inline size_t plain_in_word(const char *at) {
    const uint64_t ones = 0x0101010101010101U, highs = ones * 0x80;
    uint64_t word;
    memcpy(&word, at, WORD);
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    word = __builtin_bswap64(word);
#endif
    /* A borrow can raise a false flag, but only past a true one. */
    uint64_t quotes = (word ^ (ones * '"')) - ones, slashes = (word ^ (ones * '\\')) - ones;
    uint64_t flags = (word | quotes | slashes | (word - ones * 0x20)) & highs;
    return flags ? (size_t)__builtin_ctzll(flags) / 8 : WORD;
}

/* The first byte that is not plain. Most text has few, so eight are tested at a time. */
static inline const char *skip_plain(const char *at, const char *end) {
    while (end - at >= WORD) {
        size_t plain = plain_in_word(at);
        at += plain;
        if (plain < WORD)
            return at;
    }
    while (at < end && is_plain(*at))
        at++;
    return at;
}

#endif
