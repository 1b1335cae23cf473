/* The one event loop. */
#include "loop.h"

#include "buffer.h"

#include <signal.h>
#include <stdlib.h>

enum { EXIT_INTERRUPTED = 130 };

static uv_loop_t loop;
static uv_async_t wake;
static buffer announced, lent;
static volatile sig_atomic_t interrupted;

static void on_interrupt(int signal) {
    (void)signal;
    /* The previous signal is still pending, so the process is stuck in a call that Lua cannot leave. */
    if (interrupted)
        _Exit(EXIT_INTERRUPTED);
    interrupted = 1;
    uv_async_send(&wake); /* async-signal-safe */
}

static void handle_interrupts(void (*handler)(int)) {
    struct sigaction action = {.sa_handler = handler, .sa_flags = SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
}

void loop_init(void) {
    uv_loop_init(&loop);
    uv_async_init(&loop, &wake, NULL);
    uv_unref((uv_handle_t *)&wake);
    handle_interrupts(on_interrupt);
}

void loop_close(void) {
    handle_interrupts(SIG_DFL);
    uv_close((uv_handle_t *)&wake, NULL);
    uv_run(&loop, UV_RUN_NOWAIT);
    uv_loop_close(&loop);
    buffer_free(&announced);
    buffer_free(&lent);
}

uv_loop_t *loop_get(void) {
    return &loop;
}

double loop_now(void) {
    return (double)uv_hrtime() / 1e9;
}

void loop_announce(loop_ticket ticket) {
    buffer_append(&announced, &ticket, sizeof ticket);
    /* Timers run before the poll, which must not block once there is news. */
    uv_stop(&loop);
}

bool loop_run(bool block, const loop_ticket **tickets, size_t *count) {
    bool alive = uv_run(&loop, block && !interrupted && announced.size == 0 ? UV_RUN_ONCE : UV_RUN_NOWAIT);
    buffer spare = lent;
    lent = announced;
    announced = spare;
    announced.size = 0;
    *tickets = (const loop_ticket *)lent.data;
    *count = lent.size / sizeof(loop_ticket);
    return alive || *count > 0;
}

void loop_catch_up(void) {
    uv_run(&loop, UV_RUN_NOWAIT);
}

bool loop_interrupt_pending(void) {
    return interrupted;
}

bool loop_take_interrupt(void) {
    if (!interrupted)
        return false;
    interrupted = 0;
    return true;
}

void loop_free_data(uv_handle_t *handle) {
    free(handle->data);
}
