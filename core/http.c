/* One HTTP transfer: its request, and its reply as a body or as a queue of server-sent events. */
#include "http.h"

#include "multi.h"
#include "sse.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdlib.h>

enum { HEADER_LIMIT = 256 * 1024, UPLOAD_BUFFER = 16 * 1024, KEPT_BUFFER = 32 * 1024 };

typedef enum { FORM_UNKNOWN, FORM_BODY, FORM_EVENTS } reply_form;

struct http_transfer {
    CURL *easy;
    http_transfer *next_idle;
    http_request request;
    buffer body;
    http_reply reply;
    reply_form form;
    sse_parser parser;
    buffer events; /* each an http_event, then its name and its data */
    size_t events_read, received;
    double began;
    int sends; /* more than one when a kept connection turned out dead */
    bool too_large, out_of_files;
    bool set_for_post; /* the easy handle still has the options of a successful plain POST */
    char error[CURL_ERROR_SIZE];
};

/* Setting up an easy handle costs more than a loopback request, so ended transfers are used again. */
static http_transfer *idle;
static bool started;

static void queue_event(void *context, const buffer *name, const buffer *data) {
    http_transfer *t = context;
    if (t->events_read == t->events.size) {
        t->events_read = t->events.size = 0;
        loop_announce(t->request.ticket);
    }
    http_event event = {.name_size = name->size, .data_size = data->size, .at = t->reply.seconds};
    buffer_append(&t->events, &event, sizeof event);
    buffer_append(&t->events, name->data, name->size);
    buffer_append(&t->events, data->data, data->size);
}

bool http_drained(const http_transfer *t) {
    return t->reply.done && t->events_read == t->events.size;
}

bool http_next_event(http_transfer *t, http_event *event) {
    if (t->events_read == t->events.size)
        return false;
    memcpy(event, t->events.data + t->events_read, sizeof *event);
    event->name = t->events.data + t->events_read + sizeof *event;
    event->data = event->name + event->name_size;
    t->events_read += sizeof *event + event->name_size + event->data_size;
    return true;
}

/* Servers mislabel streams and ignore `stream: true`, so the first byte that says anything decides. */
static reply_form form_of(const char *bytes, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (bytes[i] == '\0' || !strchr(" \t\r\n\xEF\xBB\xBF", bytes[i]))
            return bytes[i] == ':' || (bytes[i] >= 'a' && bytes[i] <= 'z') ? FORM_EVENTS : FORM_BODY;
    return FORM_UNKNOWN;
}

static size_t on_body(char *bytes, size_t size, size_t count, void *context) {
    (void)size;
    http_transfer *t = context;
    t->reply.seconds = loop_now() - t->began;
    if (t->received == 0) {
        t->reply.first_byte = t->reply.seconds;
        curl_easy_getinfo(t->easy, CURLINFO_RESPONSE_CODE, &t->reply.status);
        t->form = t->request.wants_events && t->reply.status / 100 == 2 ? FORM_UNKNOWN : FORM_BODY;
    }
    t->received += count;
    if (t->form == FORM_UNKNOWN && (t->form = form_of(bytes, count)) == FORM_EVENTS) {
        t->reply.streamed = true;
        sse_feed(&t->parser, buffer_bytes(&t->reply.body), t->reply.body.size);
        t->reply.body.size = 0;
    }
    if (t->form == FORM_EVENTS)
        t->too_large = t->received > t->request.stream_limit || !sse_feed(&t->parser, bytes, count);
    else if (t->received > t->request.body_limit)
        t->too_large = true;
    else
        buffer_append(&t->reply.body, bytes, count);
    return t->too_large ? 0 : count;
}

static size_t on_header(char *line, size_t size, size_t count, void *context) {
    (void)size;
    http_transfer *t = context;
    /* A proxy's answer or a 100 Continue may come first. */
    if (count >= 5 && memcmp(line, "HTTP/", 5) == 0)
        t->reply.headers.size = 0;
    else
        buffer_append(&t->reply.headers, line, count);
    t->too_large = t->reply.headers.size > HEADER_LIMIT;
    return t->too_large ? 0 : count;
}

/* libcurl reports a full file table as a failure to connect, which would blame the server. */
static curl_socket_t open_socket(void *context, curlsocktype purpose, struct curl_sockaddr *address) {
    (void)purpose;
    curl_socket_t opened = socket(address->family, address->socktype, address->protocol);
    /* macOS has no SOCK_CLOEXEC. Only this thread starts children, so none can slip in between. */
    if (opened >= 0)
        fcntl(opened, F_SETFD, FD_CLOEXEC);
    ((http_transfer *)context)->out_of_files = opened < 0 && (errno == EMFILE || errno == ENFILE);
    return opened;
}

static int count_send(void *context, char *server, char *local, int server_port, int local_port) {
    (void)server, (void)local, (void)server_port, (void)local_port;
    ((http_transfer *)context)->sends++;
    return CURL_PREREQFUNC_OK;
}

static const char *failure_kind(const http_transfer *t, CURLcode code) {
    switch (code) {
    case CURLE_UNSUPPORTED_PROTOCOL:
    case CURLE_URL_MALFORMAT:
        return "url";
    case CURLE_COULDNT_RESOLVE_PROXY:
    case CURLE_COULDNT_RESOLVE_HOST:
    case CURLE_COULDNT_CONNECT:
        return "connect";
    case CURLE_PEER_FAILED_VERIFICATION:
    case CURLE_SSL_CACERT_BADFILE:
        return "tls";
    case CURLE_OPERATION_TIMEDOUT:
        return t->sends > 0 ? "timeout" : "connect";
    default:
        return t->too_large ? "too_large" : "network";
    }
}

static const char *failure_message(const http_transfer *t, CURLcode code) {
    if (t->too_large)
        return "the reply passed the size limit";
    if (t->out_of_files)
        return "too many open files: lower -j, or raise the limit with `ulimit -n`";
    return t->error[0] ? t->error : curl_easy_strerror(code);
}

static void on_done(CURL *easy, CURLcode code) {
    char *context;
    curl_easy_getinfo(easy, CURLINFO_PRIVATE, &context);
    http_transfer *t = (http_transfer *)context;
    curl_easy_getinfo(easy, CURLINFO_RESPONSE_CODE, &t->reply.status);
    t->reply.seconds = loop_now() - t->began;
    t->reply.done = true;
    if (code != CURLE_OK) {
        t->reply.failure = failure_kind(t, code);
        t->reply.message = failure_message(t, code);
    } else if (t->reply.streamed) {
        sse_finish(&t->parser);
    }
    loop_announce(t->request.ticket);
}

static http_transfer *new_transfer(void) {
    if (!started)
        multi_init(on_done);
    started = true;
    http_transfer *t = allocate(sizeof *t);
    t->easy = curl_easy_init();
    return t;
}

static void reset_options(http_transfer *t) {
    CURL *easy = t->easy;
    curl_easy_reset(easy);
    curl_easy_setopt(easy, CURLOPT_PRIVATE, t);
    curl_easy_setopt(easy, CURLOPT_ERRORBUFFER, t->error);
    curl_easy_setopt(easy, CURLOPT_WRITEFUNCTION, on_body);
    curl_easy_setopt(easy, CURLOPT_WRITEDATA, t);
    curl_easy_setopt(easy, CURLOPT_HEADERFUNCTION, on_header);
    curl_easy_setopt(easy, CURLOPT_HEADERDATA, t);
    curl_easy_setopt(easy, CURLOPT_OPENSOCKETFUNCTION, open_socket);
    curl_easy_setopt(easy, CURLOPT_OPENSOCKETDATA, t);
    curl_easy_setopt(easy, CURLOPT_PREREQFUNCTION, count_send);
    curl_easy_setopt(easy, CURLOPT_PREREQDATA, t);
    curl_easy_setopt(easy, CURLOPT_PROTOCOLS_STR, "http,https");
    curl_easy_setopt(easy, CURLOPT_USERAGENT, "tevl/" TEVL_VERSION);
    curl_easy_setopt(easy, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(easy, CURLOPT_TCP_KEEPALIVE, 1L);
    curl_easy_setopt(easy, CURLOPT_UPLOAD_BUFFERSIZE, (long)UPLOAD_BUFFER);
    /* Compression would hold back a stream's pieces. Naming any coding still decodes one sent unasked. */
    curl_easy_setopt(easy, CURLOPT_ACCEPT_ENCODING, "identity");
    const char *bundle = getenv("CURL_CA_BUNDLE");
    bundle = bundle && *bundle ? bundle : getenv("SSL_CERT_FILE");
    if (bundle && *bundle)
        curl_easy_setopt(easy, CURLOPT_CAINFO, bundle);
}

static long milliseconds(double seconds) {
    return (long)fmin(ceil(seconds * 1000), INT32_MAX);
}

static bool is_plain_post(const http_request *request) {
    return request->has_body && !request->method;
}

http_transfer *http_new(void) {
    http_transfer *t = idle ? idle : new_transfer();
    idle = t->next_idle;
    return t;
}

buffer *http_body(http_transfer *t) {
    return &t->body;
}

void http_start(http_transfer *t, const http_request *request) {
    t->request = *request;
    t->parser = (sse_parser){.handler = queue_event, .context = t, .limit = request->body_limit};
    t->began = loop_now();

    if (!t->set_for_post || !is_plain_post(request))
        reset_options(t);
    curl_easy_setopt(t->easy, CURLOPT_URL, request->url);
    curl_easy_setopt(t->easy, CURLOPT_HTTPHEADER, request->headers);
    curl_easy_setopt(t->easy, CURLOPT_TIMEOUT_MS, milliseconds(request->timeout));
    curl_easy_setopt(t->easy, CURLOPT_CONNECTTIMEOUT_MS, milliseconds(request->connect_timeout));
    curl_easy_setopt(t->easy, CURLOPT_CUSTOMREQUEST, request->method);
    /* libcurl sends a request again when a connection that it had kept closes without an answer. */
    curl_easy_setopt(t->easy, CURLOPT_FRESH_CONNECT, (long)request->once);
    curl_easy_setopt(t->easy, CURLOPT_FORBID_REUSE, (long)request->once);
    if (request->has_body) {
        curl_easy_setopt(t->easy, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)t->body.size);
        curl_easy_setopt(t->easy, CURLOPT_POSTFIELDS, buffer_bytes(&t->body));
    } else if (request->method && strcmp(request->method, "HEAD") == 0) {
        curl_easy_setopt(t->easy, CURLOPT_NOBODY, 1L);
    }
    multi_add(t->easy);
}

const http_reply *http_progress(const http_transfer *t) {
    return &t->reply;
}

/* An empty buffer for the next transfer, which has the old one's memory unless that is much. */
static buffer emptied(buffer b) {
    if (b.capacity > KEPT_BUFFER)
        buffer_free(&b);
    b.size = 0;
    return b;
}

void http_end(http_transfer *t) {
    multi_remove(t->easy);
    /* Without a reset, libcurl counts dead connections over the handle's life, and gives up at the sixth. */
    bool set_for_post = is_plain_post(&t->request) && t->sends == 1 && t->reply.done && !t->reply.failure;
    sse_free(&t->parser);
    *t = (http_transfer){.easy = t->easy,
                         .next_idle = idle,
                         .body = emptied(t->body),
                         .reply = {.headers = emptied(t->reply.headers), .body = emptied(t->reply.body)},
                         .events = emptied(t->events),
                         .set_for_post = set_for_post};
    idle = t;
}

void http_close(void) {
    while (idle) {
        http_transfer *t = idle;
        idle = t->next_idle;
        curl_easy_cleanup(t->easy);
        buffer_free(&t->body);
        buffer_free(&t->reply.headers);
        buffer_free(&t->reply.body);
        buffer_free(&t->events);
        free(t);
    }
    if (started)
        multi_close();
    started = false;
}
