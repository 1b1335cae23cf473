/* A stream gives the same events whole as cut into pieces of any size. */
#include "../../core/sse.h"
#include "harness.h"

#include <stdlib.h>

static void log_event(void *log, const buffer *name, const buffer *data) {
    buffer_append(log, &name->size, sizeof name->size);
    buffer_append(log, name->data, name->size);
    buffer_append(log, &data->size, sizeof data->size);
    buffer_append(log, data->data, data->size);
}

static buffer events_of(const char *stream, size_t size, size_t piece) {
    buffer log = {0};
    sse_parser parser = {.handler = log_event, .context = &log, .limit = 256};
    bool within_limit = true;
    for (size_t at = 0; at < size && within_limit; at += piece)
        within_limit = sse_feed(&parser, stream + at, size - at < piece ? size - at : piece);
    if (within_limit)
        sse_finish(&parser);
    buffer_append_byte(&log, within_limit ? '.' : '!');
    sse_free(&parser);
    return log;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size < 2)
        return 0;
    buffer whole = events_of((const char *)data + 1, size - 1, size);
    buffer cut = events_of((const char *)data + 1, size - 1, data[0] % 16 + 1);
    if (whole.size != cut.size || memcmp(whole.data, cut.data, whole.size) != 0)
        abort();
    buffer_free(&whole);
    buffer_free(&cut);
    return 0;
}
