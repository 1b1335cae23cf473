/* The one event loop. Whatever runs on it announces its news by ticket, and no callback runs Lua. */
#ifndef TEVL_LOOP_H
#define TEVL_LOOP_H

#include <stdbool.h>
#include <stdint.h>
#include <uv.h>

typedef int64_t loop_ticket;

void loop_init(void);
void loop_close(void);
uv_loop_t *loop_get(void);

/* Monotonic seconds. */
double loop_now(void);

void loop_announce(loop_ticket ticket);

/*
 * Runs the loop once and lends the tickets that have news, until the next call. With `block`, waits for an
 * event. Returns false when nothing is left that could bring one.
 */
bool loop_run(bool block, const loop_ticket **tickets, size_t *count);

/* Does the input and output that is ready. Its news is kept for `loop_run`. */
void loop_catch_up(void);

/* SIGINT and SIGTERM wake the loop and stay pending until taken. Two in a row, untaken, end the process. */
bool loop_interrupt_pending(void);
bool loop_take_interrupt(void);

/* A uv_close callback for a handle whose `data` is the allocation that holds it. */
void loop_free_data(uv_handle_t *handle);

#endif
