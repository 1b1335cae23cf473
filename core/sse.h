/* An incremental parser of server-sent events: the same events wherever the chunks are cut. */
#ifndef TEVL_SSE_H
#define TEVL_SSE_H

#include "buffer.h"

#include <stdbool.h>

/* Both buffers are lent for the call. Events with no data are keep-alives and are not reported. */
typedef void sse_handler(void *context, const buffer *name, const buffer *data);

/* Set the first three fields and zero the rest. */
typedef struct {
    sse_handler *handler;
    void *context;
    size_t limit; /* bytes in one event */
    buffer line, name, data;
    bool after_cr, past_first_line;
} sse_parser;

/* Returns false once an event has passed the limit. */
bool sse_feed(sse_parser *parser, const char *bytes, size_t count);

/* Reports a last event that the server did not terminate. */
void sse_finish(sse_parser *parser);

void sse_free(sse_parser *parser);

#endif
