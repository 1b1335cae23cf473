/*
 * A scripted model that costs next to nothing: server DELAY_MS EXTRA_TOKENS. It prints its port, and answers
 * each conversation with three tool calls and then a sentence, streamed if asked. A stream thinks first, for
 * EXTRA_TOKENS events. As with a real model, the sentences differ, so nothing is gained by remembering one.
 */
#include "../../core/buffer.h"
#include "../../core/loop.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

enum { TURNS = 4, BACKLOG = 8192, PIECE = 6, CHOICES = 16, WORDINGS = CHOICES * CHOICES * CHOICES };

static const char *const TOOLS[TURNS - 1][2] = {
    {"get_current_time", "{}"},
    {"create_schedule", "{\\\"content\\\":\\\"Water the plants\\\",\\\"delay_minutes\\\":30}"},
    {"list_schedules", "{}"},
};
static const char *const WORDS[3][CHOICES] = {
    {"little", "tall", "young", "potted", "green", "leafy", "thirsty", "hanging", "climbing", "flowering",
     "tropical", "delicate", "spare", "big", "small", "lovely"},
    {"tomato", "basil", "pepper", "spider", "rubber", "jade", "snake", "mint", "bean", "chili", "lemon",
     "aloe", "ivy", "coffee", "pea", "herb"},
    {"kitchen", "garden", "hall", "office", "study", "porch", "bedroom", "lounge", "attic", "yard", "shed",
     "garage", "cellar", "studio", "lobby", "bathroom"},
};

#define HEAD "{\"id\":\"chatcmpl-1\",\"created\":1,\"model\":\"bench\","
#define USAGE "\"usage\":{\"prompt_tokens\":1800,\"completion_tokens\":20,\"total_tokens\":1820}"
#define CALL "\"id\":\"call_%d\",\"type\":\"function\",\"function\":{\"name\":\"%s\",\"arguments\":\"%s\"}"
#define CHUNK "data: " HEAD "\"object\":\"chat.completion.chunk\",\"choices\":["
#define APPEND(b, ...)                                                                                       \
    do {                                                                                                     \
        char formatted[1024];                                                                                \
        buffer_append(b, formatted, (size_t)snprintf(formatted, sizeof formatted, __VA_ARGS__));             \
    } while (0)

typedef struct {
    uv_tcp_t socket;
    uv_timer_t timer;
    buffer request;
    const buffer *reply;
    int open_handles;
} client;

static buffer replies[2][TURNS - 1 + WORDINGS]; /* by streaming, then by turn and wording */
static char sentence[128];
static uint64_t delay_ms, extra_tokens;

static void whole_body(buffer *b, int turn) {
    APPEND(b, HEAD
           "\"object\":\"chat.completion\",\"choices\":[{\"index\":0,\"message\":{\"role\":\"assistant\",");
    if (turn < TURNS - 1)
        APPEND(b, "\"content\":null,\"tool_calls\":[{" CALL "}]},\"finish_reason\":\"tool_calls\"", turn,
               TOOLS[turn][0], TOOLS[turn][1]);
    else
        APPEND(b, "\"content\":\"%s\"},\"finish_reason\":\"stop\"", sentence);
    APPEND(b, "}]," USAGE "}");
}

static void streamed_body(buffer *b, int turn) {
    APPEND(b, CHUNK "{\"index\":0,\"delta\":{\"role\":\"assistant\"}}]}\n\n");
    for (uint64_t token = 0; token < extra_tokens; token++)
        APPEND(b, CHUNK "{\"index\":0,\"delta\":{\"reasoning_content\":\" w%d\"}}]}\n\n", (int)token);
    if (turn < TURNS - 1) {
        APPEND(b, CHUNK "{\"index\":0,\"delta\":{\"tool_calls\":[{\"index\":0," CALL "}]}}]}\n\n", turn,
               TOOLS[turn][0], "");
        APPEND(b,
               CHUNK "{\"index\":0,\"delta\":{\"tool_calls\":[{\"index\":0,\"function\":{\"arguments\":\"%"
                     "s\"}}]}}]}\n\n",
               TOOLS[turn][1]);
    }
    for (size_t at = 0; turn == TURNS - 1 && at < strlen(sentence); at += PIECE)
        APPEND(b, CHUNK "{\"index\":0,\"delta\":{\"content\":\"%.*s\"}}]}\n\n", PIECE, sentence + at);
    APPEND(b, CHUNK "{\"index\":0,\"delta\":{},\"finish_reason\":\"%s\"}]}\n\n",
           turn < TURNS - 1 ? "tool_calls" : "stop");
    APPEND(b, CHUNK "]," USAGE "}\n\ndata: [DONE]\n\n");
}

static void prepare_replies(void) {
    for (int i = 0; i < 2 * (TURNS - 1 + WORDINGS); i++) {
        int streams = i % 2, place = i / 2, turn = place < TURNS ? place : TURNS - 1, wording = place - turn;
        snprintf(sentence, sizeof sentence,
                 "All set: I will remind you to water the %s %s plants in the %s in thirty minutes.",
                 WORDS[0][wording % CHOICES], WORDS[1][wording / CHOICES % CHOICES],
                 WORDS[2][wording / CHOICES / CHOICES]);
        buffer body = {0};
        (streams ? streamed_body : whole_body)(&body, turn);
        APPEND(&replies[streams][place], "HTTP/1.1 200 OK\r\nContent-Type: %s\r\nContent-Length: %zu\r\n\r\n",
               streams ? "text/event-stream" : "application/json", body.size);
        buffer_append(&replies[streams][place], body.data, body.size);
        buffer_free(&body);
    }
}

/* A reply is far smaller than an empty socket buffer, so one write takes it. */
static void answer(uv_timer_t *timer) {
    client *c = timer->data;
    uv_buf_t bytes = uv_buf_init(c->reply->data, (unsigned)c->reply->size);
    uv_try_write((uv_stream_t *)&c->socket, &bytes, 1);
}

static const buffer *reply_to(const char *body) {
    int turn = 0;
    for (const char *at = body; (at = strstr(at, "tool_call_id")); at++)
        turn++;
    bool streams = strstr(body, "\"stream\":true") || strstr(body, "\"stream\": true");
    static int answered;
    return &replies[streams][turn < TURNS - 1 ? turn : TURNS - 1 + answered++ % WORDINGS];
}

static void on_closed(uv_handle_t *handle) {
    client *c = handle->data;
    if (--c->open_handles == 0) {
        buffer_free(&c->request);
        free(c);
    }
}

static void lend_space(uv_handle_t *handle, size_t suggested, uv_buf_t *space) {
    (void)suggested;
    buffer *request = &((client *)handle->data)->request;
    if (request->capacity - request->size < 16384)
        buffer_grow(request, 32768);
    *space = uv_buf_init(request->data + request->size, (unsigned)(request->capacity - request->size - 1));
}

static void on_read(uv_stream_t *stream, ssize_t count, const uv_buf_t *space) {
    (void)space;
    client *c = stream->data;
    if (count < 0) {
        uv_close((uv_handle_t *)&c->socket, on_closed);
        uv_close((uv_handle_t *)&c->timer, on_closed);
        return;
    }
    c->request.size += (size_t)count;
    char *end = c->request.data + c->request.size;
    *end = '\0';
    const char *body = strstr(c->request.data, "\r\n\r\n"), *length = strstr(c->request.data, "ength: ");
    if (!body || !length || end - (body + 4) < strtol(length + 7, NULL, 10))
        return;
    c->reply = reply_to(body);
    c->request.size = 0;
    uv_timer_start(&c->timer, answer, delay_ms, 0);
}

static void on_connection(uv_stream_t *listener, int status) {
    (void)status;
    client *c = allocate(sizeof *c);
    c->open_handles = 2;
    uv_tcp_init(listener->loop, &c->socket);
    uv_timer_init(listener->loop, &c->timer);
    c->socket.data = c->timer.data = c;
    uv_accept(listener, (uv_stream_t *)&c->socket);
    uv_tcp_nodelay(&c->socket, 1);
    uv_read_start((uv_stream_t *)&c->socket, lend_space, on_read);
}

int main(int argc, char **argv) {
    delay_ms = argc > 1 ? strtoul(argv[1], NULL, 10) : 0;
    extra_tokens = argc > 2 ? strtoul(argv[2], NULL, 10) : 0;
    signal(SIGPIPE, SIG_IGN);
    prepare_replies();
    uv_tcp_t listener;
    struct sockaddr_in address;
    int size = sizeof address;
    uv_ip4_addr("127.0.0.1", 0, &address);
    uv_tcp_init(uv_default_loop(), &listener);
    uv_tcp_bind(&listener, (struct sockaddr *)&address, 0);
    uv_listen((uv_stream_t *)&listener, BACKLOG, on_connection);
    uv_tcp_getsockname(&listener, (struct sockaddr *)&address, &size);
    printf("%d\n", ntohs(address.sin_port));
    fflush(stdout);
    return uv_run(uv_default_loop(), UV_RUN_DEFAULT);
}
