/* JSON at the level of bytes: quoting for the encoder, and screening for lua-cjson's decoder. */
#include "json.h"

#include "plain.h"
#include "utf8.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { DIGITS_IN_A_DOUBLE = 15, ESCAPE_LENGTH = 6, STRETCH = 4096 };

typedef struct {
    const char *at, *end;
    const char *copied; /* the input before this point is already in `out` */
    buffer *out;
    json_screening result;
} screener;

static const char *skip_space(const char *at, const char *end) {
    while (at < end && (*at == ' ' || *at == '\n' || *at == '\r' || *at == '\t'))
        at++;
    return at;
}

/* Puts `text` in place of the `count` bytes at `from`. */
static void replace(screener *s, const char *from, size_t count, const char *text) {
    buffer_append(s->out, s->copied, (size_t)(from - s->copied));
    buffer_append_string(s->out, text);
    s->copied = from + count;
    s->result.rewritten = true;
}

static void mend(screener *s, size_t count) {
    replace(s, s->at, count, UTF8_REPLACEMENT);
    s->result.mended = true;
}

/* The code unit of a \uXXXX escape, or -1. */
static long escaped_unit(const char *at, const char *end) {
    if (end - at < ESCAPE_LENGTH || at[0] != '\\' || at[1] != 'u')
        return -1;
    char digits[] = {at[2], at[3], at[4], at[5], '\0'};
    return strspn(digits, "0123456789abcdefABCDEF") == 4 ? strtol(digits, NULL, 16) : -1;
}

static void screen_escape(screener *s) {
    long unit = escaped_unit(s->at, s->end);
    if (unit < 0) {
        if (s->end - s->at >= 2 && s->at[1] != '\0' && strchr("\"\\/bfnrt", s->at[1]))
            s->at += 2;
        else
            s->result.problem = "invalid escape";
        return;
    }
    if (unit >= 0xD800 && unit <= 0xDFFF) {
        long next = escaped_unit(s->at + ESCAPE_LENGTH, s->end);
        if (unit <= 0xDBFF && next >= 0xDC00 && next <= 0xDFFF)
            s->at += ESCAPE_LENGTH;
        else
            mend(s, ESCAPE_LENGTH);
    }
    s->at += ESCAPE_LENGTH;
}

static void screen_string(screener *s) {
    for (s->at++; !s->result.problem;) {
        s->at = skip_plain(s->at, s->end);
        if (s->at == s->end) {
            s->result.problem = "unfinished string";
        } else if (*s->at == '"') {
            s->at++;
            return;
        } else if (*s->at == '\\') {
            screen_escape(s);
        } else if ((unsigned char)*s->at < 0x20) {
            s->result.problem = "control character in a string";
        } else {
            int32_t codepoint;
            size_t length = utf8_read(s->at, s->end, &codepoint);
            if (codepoint < 0)
                mend(s, length);
            s->at += length;
        }
    }
}

static bool accept(screener *s, char one, char other) {
    bool found = s->at < s->end && (*s->at == one || *s->at == other);
    s->at += found;
    return found;
}

static size_t accept_digits(screener *s) {
    const char *start = s->at;
    while (s->at < s->end && *s->at >= '0' && *s->at <= '9')
        s->at++;
    return (size_t)(s->at - start);
}

static void screen_number(screener *s) {
    const char *start = s->at;
    accept(s, '-', '-');
    size_t digits = accept_digits(s);
    bool valid = digits == 1 || (digits > 1 && *(s->at - digits) != '0');
    bool survives = digits <= DIGITS_IN_A_DOUBLE;
    if (accept(s, '.', '.')) {
        valid = valid && accept_digits(s) > 0;
        survives = false;
    }
    if (accept(s, 'e', 'E')) {
        accept(s, '+', '-');
        valid = valid && accept_digits(s) > 0;
        survives = false;
    }
    /* Once wrapped in quotes, a number would pass for a key. */
    const char *next = skip_space(s->at, s->end);
    if (!valid || (next < s->end && *next == ':')) {
        s->at = start;
        s->result.problem = "invalid number";
    } else if (!survives) {
        replace(s, start, 0, "\"\xFF");
        replace(s, s->at, 0, "\"");
    }
}

static void screen_word(screener *s, const char *word) {
    size_t length = strlen(word);
    if ((size_t)(s->end - s->at) >= length && memcmp(s->at, word, length) == 0)
        s->at += length;
    else
        s->result.problem = "unexpected character";
}

static void screen_token(screener *s) {
    char c = *s->at;
    if (c == '"') {
        screen_string(s);
    } else if (c == ',' || c == ':' || c == '{' || c == '}' || c == ']') {
        s->at++;
    } else if (c == '[') {
        s->at = skip_space(s->at + 1, s->end);
        if (s->at < s->end && *s->at == ']')
            replace(s, s->at, 0, "\"\xFF\"");
    } else if (c == '-' || (c >= '0' && c <= '9')) {
        screen_number(s);
    } else {
        screen_word(s, c == 't' ? "true" : c == 'f' ? "false" : "null");
    }
}

json_screening json_screen(const char *text, size_t size, buffer *out) {
    screener s = {.at = text, .end = text + size, .copied = text, .out = out};
    while (!s.result.problem && (s.at = skip_space(s.at, s.end)) < s.end)
        screen_token(&s);
    s.result.offset = (size_t)(s.at - text);
    if (s.result.rewritten && !s.result.problem)
        replace(&s, s.end, 0, "");
    return s.result;
}

/* Writes the character at `*from`, which is not plain, and moves past it. Returns the end of what it wrote.
 */
static char *write_special(char *to, const char **from, const char *end) {
    int32_t c = (unsigned char)**from;
    size_t length = c < 0x80 ? 1 : utf8_read(*from, end, &c);
    const char *character = *from;
    *from += length;
    if (c >= 0x80) {
        while (character < *from)
            *to++ = *character++;
        return to;
    }
    if (c < 0)
        return stpcpy(to, UTF8_REPLACEMENT);
    if (c < 0x20 && c != '\n' && c != '\r' && c != '\t')
        return to + snprintf(to, ESCAPE_LENGTH + 1, "\\u%04x", c);
    to[0] = '\\';
    to[1] = (char)(c == '\n' ? 'n' : c == '\r' ? 'r' : c == '\t' ? 't' : c);
    return to + 2;
}

/* Writes the characters that start before `stop`, and a few more. It may overwrite a word past them. */
static char *write_stretch(char *to, const char **from, const char *stop, const char *end) {
    const char *at = *from;
    while (at < stop) {
        if (end - at >= WORD) {
            size_t plain = plain_in_word(at);
            memcpy(to, at, WORD);
            to += plain;
            at += plain;
            if (plain == WORD)
                continue;
        }
        if (is_plain(*at))
            *to++ = *at++;
        else
            to = write_special(to, &at, end);
    }
    *from = at;
    return to;
}

void json_append_string(buffer *out, const char *text, size_t size) {
    const char *end = text + size;
    buffer_append_byte(out, '"');
    /* Room for the worst case saves a test at every byte, and a stretch at a time keeps that room small. */
    while (text < end) {
        size_t count = end - text < STRETCH ? (size_t)(end - text) : STRETCH;
        char *to = buffer_room(out, ESCAPE_LENGTH * (count + 2 * (size_t)WORD));
        out->size += (size_t)(write_stretch(to, &text, text + count, end) - to);
    }
    buffer_append_byte(out, '"');
}

void json_append_float(buffer *out, double number) {
    if (!isfinite(number)) {
        buffer_append_string(out, "null");
        return;
    }
    char text[32];
    for (int digits = DIGITS_IN_A_DOUBLE; digits <= DBL_DECIMAL_DIG; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, number);
        if (strtod(text, NULL) == number)
            break;
    }
    buffer_append_string(out, text);
    if (!strpbrk(text, ".e"))
        buffer_append_string(out, ".0");
}

/* The quote that closes the string which starts at `start`, or `end`. */
static const char *closing_quote(const char *start, const char *end) {
    for (const char *at = start; (at = memchr(at, '"', (size_t)(end - at))); at++) {
        const char *escapes = at;
        while (escapes > start && escapes[-1] == '\\')
            escapes--;
        if ((at - escapes) % 2 == 0)
            return at;
    }
    return end;
}

void json_omit(const char *text, size_t size, json_key_test *omitted, void *context, buffer *out) {
    const char *end = text + size, *copied = text, *string = text, *string_end = text, *cut = NULL;
    size_t depth = 0;
    for (const char *at = text; at < end; at++) {
        if (*at == '"') {
            string = at + 1;
            at = string_end = closing_quote(string, end);
            if (at == end)
                break;
        } else if (*at == '{' || *at == '[') {
            if (depth++ == 1)
                cut = omitted(string, (size_t)(string_end - string), context) ? at : NULL;
        } else if ((*at == '}' || *at == ']') && depth > 0 && --depth == 1 && cut) {
            buffer_append(out, copied, (size_t)(cut - copied));
            buffer_append_byte(out, '0');
            copied = at + 1;
        }
    }
    buffer_append(out, copied, (size_t)(end - copied));
}
