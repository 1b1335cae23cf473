/* One HTTP transfer: its request, and its reply as a body or as a queue of server-sent events. */
#ifndef TEVL_HTTP_H
#define TEVL_HTTP_H

#include "buffer.h"
#include "loop.h"

#include <curl/curl.h>

typedef struct {
    const char *url, *method;
    struct curl_slist *headers; /* lent until the transfer ends */
    bool has_body;
    double timeout, connect_timeout; /* seconds */
    size_t body_limit;               /* bytes in a whole reply, or in one event */
    size_t stream_limit;             /* bytes in all of a stream */
    bool wants_events;
    bool once;          /* it must never arrive twice */
    loop_ticket ticket; /* announced on new events and at the end */
} http_request;

typedef struct {
    bool done, streamed;
    const char *failure; /* NULL, or "connect", "tls", "timeout", "network", "too_large" or "url" */
    const char *message;
    long status;
    buffer headers, body;
    double seconds, first_byte; /* since the request began, up to the latest byte and the first */
} http_reply;

typedef struct {
    const char *name, *data;
    size_t name_size, data_size;
    double at; /* seconds since the request began */
} http_event;

typedef struct http_transfer http_transfer;

/* Fill in the new transfer's body, if it has one, and then start it. */
http_transfer *http_new(void);
buffer *http_body(http_transfer *transfer);
void http_start(http_transfer *transfer, const http_request *request);

const http_reply *http_progress(const http_transfer *transfer);

/* Whether it has ended, and all its events have been taken. */
bool http_drained(const http_transfer *transfer);

/* The event's bytes are lent until the loop next runs. */
bool http_next_event(http_transfer *transfer, http_event *event);

/* Aborts the transfer if it is still running. */
void http_end(http_transfer *transfer);

/* Closes all connections. Every transfer must have ended. */
void http_close(void);

#endif
