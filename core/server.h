/*
 * A small HTTP server on the event loop, for one local client. It listens on loopback alone, under a path
 * that cannot be guessed. Requests for other paths, from other origins or past the limit never come out.
 */
#ifndef TEVL_SERVER_H
#define TEVL_SERVER_H

#include "buffer.h"
#include "loop.h"

typedef struct server server;

typedef struct {
    size_t body_limit;
    unsigned connection_limit; /* further ones wait to be accepted */
    loop_ticket ticket;        /* announced when a request is whole */
} server_options;

typedef struct {
    int64_t id;
    const char *method, *path; /* the path is decoded, and is what follows the server's URL */
    buffer headers, body;      /* a line for each header */
} server_request;

/* Returns NULL and sets `error` to a libuv code on failure. */
server *server_start(const server_options *options, int *error);

const char *server_url(const server *s);

/* The oldest request not yet taken, or NULL. It is lent until it is answered. */
const server_request *server_take(server *s);

/* Returns false when no such request is waiting. `type` may be NULL. */
bool server_respond(server *s, int64_t id, unsigned status, const char *type, const char *body, size_t size);

/* Drops the requests that still wait, closes the port, and frees `s`. */
void server_end(server *s);

#endif
