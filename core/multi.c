/* libcurl's multi interface, driven by the event loop through the socket API. */
#include "multi.h"

#include "buffer.h"
#include "loop.h"

/* By default the pool shrinks with the active transfers, and closes connections between two turns. */
enum { KEPT_CONNECTIONS = 65536 };

typedef struct {
    uv_poll_t poll;
    curl_socket_t socket;
} watcher;

static CURLM *multi;
static uv_timer_t timer;
static uv_idle_t next_turn;
static multi_done *report_done;

static void act(curl_socket_t socket, int events) {
    int count;
    curl_multi_socket_action(multi, socket, events, &count);
    for (CURLMsg *message; (message = curl_multi_info_read(multi, &count));)
        if (message->msg == CURLMSG_DONE)
            report_done(message->easy_handle, message->data.result);
}

static void on_ready(uv_poll_t *poll, int status, int events) {
    int flags = (events & UV_READABLE ? CURL_CSELECT_IN : 0) | (events & UV_WRITABLE ? CURL_CSELECT_OUT : 0);
    /* After an error, let libcurl read and write, so that it learns the cause. */
    act(((watcher *)poll->data)->socket, status < 0 ? CURL_CSELECT_IN | CURL_CSELECT_OUT : flags);
}

static void on_timeout(uv_timer_t *handle) {
    (void)handle;
    act(CURL_SOCKET_TIMEOUT, 0);
}

static void on_next_turn(uv_idle_t *handle) {
    uv_idle_stop(handle);
    act(CURL_SOCKET_TIMEOUT, 0);
}

static int watch_socket(CURL *easy, curl_socket_t socket, int what, void *context, void *assigned) {
    (void)easy;
    (void)context;
    watcher *w = assigned;
    if (what == CURL_POLL_REMOVE) {
        if (w)
            uv_close((uv_handle_t *)&w->poll, loop_free_data);
        return 0;
    }
    if (!w) {
        w = allocate(sizeof *w);
        w->socket = socket;
        uv_poll_init_socket(loop_get(), &w->poll, socket);
        w->poll.data = w;
        curl_multi_assign(multi, socket, w);
    }
    int events = (what & CURL_POLL_IN ? UV_READABLE : 0) | (what & CURL_POLL_OUT ? UV_WRITABLE : 0);
    uv_poll_start(&w->poll, events, on_ready);
    return 0;
}

static int set_timer(CURLM *handle, long milliseconds, void *context) {
    (void)handle;
    (void)context;
    uv_timer_stop(&timer);
    uv_idle_stop(&next_turn);
    /* A restarted 0 ms timer fires again in the same loop iteration, so a fast stream would starve Lua. */
    if (milliseconds == 0)
        uv_idle_start(&next_turn, on_next_turn);
    else if (milliseconds > 0)
        uv_timer_start(&timer, on_timeout, (uint64_t)milliseconds, 0);
    return 0;
}

void multi_init(multi_done *on_done) {
    report_done = on_done;
    curl_global_init(CURL_GLOBAL_DEFAULT);
    uv_timer_init(loop_get(), &timer);
    uv_idle_init(loop_get(), &next_turn);
    multi = curl_multi_init();
    curl_multi_setopt(multi, CURLMOPT_SOCKETFUNCTION, watch_socket);
    curl_multi_setopt(multi, CURLMOPT_TIMERFUNCTION, set_timer);
    curl_multi_setopt(multi, CURLMOPT_MAXCONNECTS, (long)KEPT_CONNECTIONS);
}

void multi_close(void) {
    curl_multi_cleanup(multi);
    uv_close((uv_handle_t *)&timer, NULL);
    uv_close((uv_handle_t *)&next_turn, NULL);
    curl_global_cleanup();
}

void multi_add(CURL *easy) {
    curl_multi_add_handle(multi, easy);
}

void multi_remove(CURL *easy) {
    curl_multi_remove_handle(multi, easy);
}
