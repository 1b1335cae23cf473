/* An incremental parser of server-sent events. */
#include "sse.h"

static void dispatch(sse_parser *p) {
    if (p->data.size > 0)
        p->handler(p->context, &p->name, &p->data);
    p->name.size = p->data.size = 0;
}

static bool is_field(const char *line, size_t length, const char *name) {
    return length == strlen(name) && memcmp(line, name, length) == 0;
}

static void read_line(sse_parser *p, const char *line, size_t length) {
    if (!p->past_first_line && length >= 3 && memcmp(line, "\xEF\xBB\xBF", 3) == 0) {
        line += 3;
        length -= 3;
    }
    p->past_first_line = true;
    if (length == 0) {
        dispatch(p);
        return;
    }
    const char *end = line + length, *colon = memchr(line, ':', length);
    size_t field = colon ? (size_t)(colon - line) : length;
    const char *value = colon ? colon + 1 : end;
    if (value < end && *value == ' ')
        value++;
    size_t size = (size_t)(end - value);

    if (is_field(line, field, "data")) {
        if (p->data.size > 0)
            buffer_append_byte(&p->data, '\n');
        buffer_append(&p->data, value, size);
    } else if (is_field(line, field, "event")) {
        p->name.size = 0;
        buffer_append(&p->name, value, size);
    } else if (is_field(line, field, "error")) {
        /* Not in the standard, but some servers report failure this way. */
        dispatch(p);
        buffer_append_string(&p->name, "error");
        buffer_append(&p->data, value, size);
        dispatch(p);
    }
}

static void read_held_line(sse_parser *p) {
    read_line(p, buffer_bytes(&p->line), p->line.size);
    p->line.size = 0;
}

/* Searching for LF first, and for CR only before it, keeps the usual case to two memchr calls. */
static const char *line_end(const char *at, const char *lf) {
    const char *cr = memchr(at, '\r', (size_t)(lf - at));
    return cr ? cr : lf;
}

bool sse_feed(sse_parser *p, const char *bytes, size_t count) {
    const char *end = bytes + count, *lf = NULL;
    while (bytes < end) {
        bool split_crlf = p->after_cr && *bytes == '\n';
        p->after_cr = false;
        if (split_crlf) {
            bytes++;
            continue;
        }
        if (!lf || lf < bytes) {
            lf = memchr(bytes, '\n', (size_t)(end - bytes));
            lf = lf ? lf : end;
        }
        const char *stop = line_end(bytes, lf);
        size_t length = (size_t)(stop - bytes);
        if (p->data.size + p->line.size + length > p->limit)
            return false;
        if (stop < end && p->line.size == 0) {
            read_line(p, bytes, length);
        } else {
            buffer_append(&p->line, bytes, length);
            if (stop == end)
                break;
            read_held_line(p);
        }
        p->after_cr = *stop == '\r';
        bytes = stop + 1;
    }
    return true;
}

void sse_finish(sse_parser *p) {
    read_held_line(p);
    dispatch(p);
}

void sse_free(sse_parser *p) {
    buffer_free(&p->line);
    buffer_free(&p->name);
    buffer_free(&p->data);
}
