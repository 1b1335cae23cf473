/* libmicrohttpd, driven by the event loop through its epoll descriptor. */
#include "server.h"

#include <errno.h>
#include <inttypes.h>
#include <microhttpd.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct exchange {
    server_request request;
    struct MHD_Connection *connection;
    struct MHD_Response *response; /* set early for a refusal, whose body is then dropped */
    unsigned status;
    bool taken;
    struct exchange *next;
} exchange;

struct server {
    struct MHD_Daemon *daemon;
    uv_poll_t poll;
    uv_idle_t next_turn;
    server_options options;
    char url[80];
    const char *secret_path; /* the end of `url` */
    unsigned port;
    exchange *waiting; /* oldest first; their connections are suspended, so none can end meanwhile */
    int64_t last_id;
    int open_handles;
    bool ending;
};

static void set_response(exchange *e, unsigned status, const char *type, const char *body, size_t size) {
    e->status = status;
    e->response = MHD_create_response_from_buffer(size, (void *)body, MHD_RESPMEM_MUST_COPY);
    if (type)
        MHD_add_response_header(e->response, MHD_HTTP_HEADER_CONTENT_TYPE, type);
}

static void refuse(exchange *e, unsigned status, const char *reason) {
    if (!e->response)
        set_response(e, status, "text/plain", reason, strlen(reason));
}

/* Whether the header is absent or names this server. A web page cannot forge Host or Origin. */
static bool names_us(const server *s, const exchange *e, const char *header, const char *scheme) {
    static const char *const hosts[] = {"127.0.0.1", "localhost"};
    const char *value = MHD_lookup_connection_value(e->connection, MHD_HEADER_KIND, header);
    for (size_t i = 0; value && i < sizeof hosts / sizeof *hosts; i++) {
        char own[40];
        snprintf(own, sizeof own, "%s%s:%u", scheme, hosts[i], s->port);
        if (strcasecmp(value, own) == 0)
            return true;
    }
    return !value;
}

/* What follows the secret in `path`, or NULL. Its time does not tell how much of a guess was right. */
static const char *after_secret(const server *s, const char *path) {
    size_t size = strlen(s->secret_path);
    if (strlen(path) < size)
        return NULL;
    int difference = 0;
    for (size_t i = 0; i < size; i++)
        difference |= path[i] ^ s->secret_path[i];
    return difference ? NULL : path + size;
}

static exchange *begin(server *s, struct MHD_Connection *connection, const char *method, const char *path) {
    exchange *e = allocate(sizeof *e);
    e->connection = connection;
    e->request = (server_request){.id = ++s->last_id, .method = method, .path = after_secret(s, path)};
    if (!names_us(s, e, MHD_HTTP_HEADER_HOST, "") || !names_us(s, e, MHD_HTTP_HEADER_ORIGIN, "http://"))
        refuse(e, MHD_HTTP_FORBIDDEN, "requests for other hosts or from other origins are refused\n");
    else if (!e->request.path)
        refuse(e, MHD_HTTP_NOT_FOUND, "there is nothing at this address\n");
    return e;
}

static void receive(const server *s, exchange *e, const char *bytes, size_t count) {
    if (e->response)
        return;
    if (count <= s->options.body_limit - e->request.body.size) {
        buffer_append(&e->request.body, bytes, count);
        return;
    }
    char reason[80];
    snprintf(reason, sizeof reason, "the body is over the limit of %zu bytes\n", s->options.body_limit);
    refuse(e, MHD_HTTP_CONTENT_TOO_LARGE, reason);
}

static enum MHD_Result add_header(void *lines, enum MHD_ValueKind kind, const char *name, const char *value) {
    (void)kind;
    buffer_append_string(lines, name);
    buffer_append_byte(lines, ':');
    buffer_append_string(lines, value ? value : "");
    buffer_append_byte(lines, '\n');
    return MHD_YES;
}

static void enqueue(server *s, exchange *e) {
    MHD_get_connection_values(e->connection, MHD_HEADER_KIND, add_header, &e->request.headers);
    MHD_suspend_connection(e->connection);
    exchange **end = &s->waiting;
    while (*end)
        end = &(*end)->next;
    *end = e;
    loop_announce(s->options.ticket);
}

/* Called for the headers, for each piece of the body, at its end, and again once the connection is resumed.
 */
static enum MHD_Result on_request(void *context, struct MHD_Connection *connection, const char *path,
                                  const char *method, const char *version, const char *bytes, size_t *count,
                                  void **state) {
    (void)version;
    server *s = context;
    exchange *e = *state;
    if (s->ending)
        return MHD_NO;
    if (!e) {
        *state = begin(s, connection, method, path);
    } else if (*count > 0) {
        receive(s, e, bytes, *count);
        *count = 0;
    } else if (e->response) {
        return MHD_queue_response(connection, e->status, e->response);
    } else {
        enqueue(s, e);
    }
    return MHD_YES;
}

static void on_completed(void *context, struct MHD_Connection *connection, void **state,
                         enum MHD_RequestTerminationCode cause) {
    (void)context;
    (void)connection;
    (void)cause;
    exchange *e = *state;
    if (!e)
        return;
    if (e->response)
        MHD_destroy_response(e->response);
    buffer_free(&e->request.headers);
    buffer_free(&e->request.body);
    free(e);
    *state = NULL;
}

static void on_next_turn(uv_idle_t *handle);

/* Connections never time out, so a timeout from the library only says that it has more to do at once. */
static void run(server *s) {
    MHD_run(s->daemon);
    MHD_UNSIGNED_LONG_LONG milliseconds;
    if (MHD_get_timeout(s->daemon, &milliseconds) == MHD_YES)
        uv_idle_start(&s->next_turn, on_next_turn);
    else
        uv_idle_stop(&s->next_turn);
}

static void on_next_turn(uv_idle_t *handle) {
    run(handle->data);
}

static void on_ready(uv_poll_t *handle, int status, int events) {
    (void)status;
    (void)events;
    run(handle->data);
}

server *server_start(const server_options *options, int *error) {
    uint64_t secret[2];
    *error = uv_random(NULL, NULL, secret, sizeof secret, 0, NULL);
    if (*error)
        return NULL;
    server *s = allocate(sizeof *s);
    s->options = *options;
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    s->daemon = MHD_start_daemon(MHD_USE_EPOLL | MHD_ALLOW_SUSPEND_RESUME, 0, NULL, NULL, on_request, s,
                                 MHD_OPTION_SOCK_ADDR, &address, MHD_OPTION_CONNECTION_LIMIT,
                                 options->connection_limit, MHD_OPTION_NOTIFY_COMPLETED, on_completed, NULL,
                                 MHD_OPTION_END);
    if (!s->daemon) {
        *error = uv_translate_sys_error(errno);
        free(s);
        return NULL;
    }
    s->port = MHD_get_daemon_info(s->daemon, MHD_DAEMON_INFO_BIND_PORT)->port;
    snprintf(s->url, sizeof s->url, "http://127.0.0.1:%u/%016" PRIx64 "%016" PRIx64, s->port, secret[0],
             secret[1]);
    s->secret_path = strrchr(s->url, '/');
    uv_poll_init(loop_get(), &s->poll, MHD_get_daemon_info(s->daemon, MHD_DAEMON_INFO_EPOLL_FD)->epoll_fd);
    uv_idle_init(loop_get(), &s->next_turn);
    s->poll.data = s->next_turn.data = s;
    s->open_handles = 2;
    uv_poll_start(&s->poll, UV_READABLE, on_ready);
    run(s); /* the library adds its listening socket to the descriptor only when it runs */
    return s;
}

const char *server_url(const server *s) {
    return s->url;
}

const server_request *server_take(server *s) {
    for (exchange *e = s->waiting; e; e = e->next) {
        if (!e->taken) {
            e->taken = true;
            return &e->request;
        }
    }
    return NULL;
}

bool server_respond(server *s, int64_t id, unsigned status, const char *type, const char *body, size_t size) {
    exchange **place = &s->waiting;
    while (*place && (*place)->request.id != id)
        place = &(*place)->next;
    exchange *e = *place;
    if (!e)
        return false;
    *place = e->next;
    set_response(e, status, type, body, size);
    MHD_resume_connection(e->connection);
    uv_idle_start(&s->next_turn, on_next_turn);
    return true;
}

static void on_closed(uv_handle_t *handle) {
    server *s = handle->data;
    if (--s->open_handles == 0)
        free(s);
}

void server_end(server *s) {
    s->ending = true;
    /* The library aborts if it is stopped with a connection suspended. */
    for (const exchange *e = s->waiting; e; e = e->next)
        MHD_resume_connection(e->connection);
    uv_close((uv_handle_t *)&s->poll, on_closed);
    uv_close((uv_handle_t *)&s->next_turn, on_closed);
    MHD_run(s->daemon);
    MHD_stop_daemon(s->daemon);
}
