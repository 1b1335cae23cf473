/* A child process whose pipes are read and written on the event loop. */
#include "process.h"

#include "supervisor.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>

static void on_closed(uv_handle_t *handle) {
    process *p = handle->data;
    if (--p->open_handles > 0)
        return;
    for (int i = 0; i < PROCESS_PIPES; i++)
        buffer_free(&p->unread[i]);
    free(p);
}

static void close_pipe(process *p, ptrdiff_t which) {
    p->closed[which] = true;
    if (!uv_is_closing((uv_handle_t *)&p->pipes[which]))
        uv_close((uv_handle_t *)&p->pipes[which], on_closed);
}

static void on_exited(uv_process_t *handle, int64_t code, int signal) {
    process *p = handle->data;
    p->exited = true;
    p->code = (int)code;
    p->signal = signal;
    loop_announce(p->ticket);
}

static void lend_space(uv_handle_t *handle, size_t suggested, uv_buf_t *space) {
    (void)handle;
    (void)suggested;
    static char bytes[65536];
    *space = uv_buf_init(bytes, sizeof bytes);
}

static void on_read(uv_stream_t *stream, ssize_t count, const uv_buf_t *space) {
    process *p = stream->data;
    ptrdiff_t which = (uv_pipe_t *)stream - p->pipes;
    if (count > 0)
        buffer_append(&p->unread[which], space->base, (size_t)count);
    if (count < 0 || p->unread[which].size > p->limit)
        close_pipe(p, which);
    loop_announce(p->ticket);
}

static int spawn_supervised(uv_process_t *handle, uv_process_options_t options) {
    size_t count = 0;
    while (options.args[count])
        count++;
    char **arguments = allocate((count + 2) * sizeof *arguments);
    arguments[0] = SUPERVISOR_NAME;
    memcpy(arguments + 1, options.args, count * sizeof *arguments);
    options.args = arguments;
    options.file = "/proc/self/exe";
    options.flags = UV_PROCESS_DETACHED; /* Ctrl-C must reach tevl alone, or it would look like a crash */
    int error = uv_spawn(loop_get(), handle, &options);
    free(arguments);
    return error;
}

process *process_spawn(const process_options *options, int *error) {
    process *p = allocate(sizeof *p);
    p->limit = options->limit;
    p->ticket = options->ticket;
    p->supervised = options->supervised;
    p->open_handles = PROCESS_PIPES + 1;
    uv_stdio_container_t stdio[PROCESS_PIPES];
    for (int i = 0; i < PROCESS_PIPES; i++) {
        uv_pipe_init(loop_get(), &p->pipes[i], 0);
        p->pipes[i].data = p;
        stdio[i].flags = UV_CREATE_PIPE | (i == PROCESS_INPUT ? UV_READABLE_PIPE : UV_WRITABLE_PIPE);
        stdio[i].data.stream = (uv_stream_t *)&p->pipes[i];
    }
    if (!options->capture_errors) {
        stdio[PROCESS_ERRORS] = (uv_stdio_container_t){.flags = UV_INHERIT_FD, .data.fd = PROCESS_ERRORS};
        close_pipe(p, PROCESS_ERRORS);
    }
    uv_process_options_t spawning = {.exit_cb = on_exited,
                                     .file = options->arguments[0],
                                     .args = options->arguments,
                                     .env = options->environment,
                                     .cwd = options->directory,
                                     .stdio_count = PROCESS_PIPES,
                                     .stdio = stdio};
    *error =
        p->supervised ? spawn_supervised(&p->handle, spawning) : uv_spawn(loop_get(), &p->handle, &spawning);
    p->handle.data = p;
    if (*error) {
        p->exited = true;
        process_end(p);
        return NULL;
    }
    for (int i = PROCESS_OUTPUT; i < PROCESS_PIPES; i++)
        if (!p->closed[i])
            uv_read_start((uv_stream_t *)&p->pipes[i], lend_space, on_read);
    return p;
}

/* A child that stopped reading shows itself by its silence or its exit. */
static void on_written(uv_write_t *request, int status) {
    process *p = request->handle->data;
    p->input_unread |= status < 0;
    free(request);
}

void process_write(process *p, const char *bytes, size_t count) {
    if (p->closed[PROCESS_INPUT])
        return;
    uv_write_t *request = allocate(sizeof *request + count);
    uv_buf_t copy = uv_buf_init(memcpy(request + 1, bytes, count), (unsigned)count);
    if (uv_write(request, (uv_stream_t *)&p->pipes[PROCESS_INPUT], &copy, 1, on_written) != 0)
        free(request);
}

static void on_shut_down(uv_shutdown_t *request, int status) {
    (void)status;
    free(request);
}

void process_close_input(process *p) {
    if (p->closed[PROCESS_INPUT])
        return;
    p->closed[PROCESS_INPUT] = true;
    uv_shutdown_t *request = allocate(sizeof *request);
    if (uv_shutdown(request, (uv_stream_t *)&p->pipes[PROCESS_INPUT], on_shut_down) != 0)
        free(request);
}

/* The pipe is a pair of sockets, and closing one with bytes unread resets the other. */
bool process_left_input(process *p) {
    uv_os_fd_t input;
    int error = 0;
    if (uv_fileno((uv_handle_t *)&p->pipes[PROCESS_INPUT], &input) == 0)
        getsockopt(input, SOL_SOCKET, SO_ERROR, &error, &(socklen_t){sizeof error});
    p->input_unread |= error == ECONNRESET;
    return p->input_unread;
}

void process_kill(process *p, int signal) {
    if (!p->exited)
        uv_process_kill(&p->handle, signal);
}

void process_end(process *p) {
    if (!p->exited) {
        process_kill(p, p->supervised ? SIGTERM : SIGKILL);
        waitpid(p->handle.pid, NULL, 0);
    }
    for (int i = 0; i < PROCESS_PIPES; i++)
        close_pipe(p, i);
    uv_close((uv_handle_t *)&p->handle, on_closed);
}
