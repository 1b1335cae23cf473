/* A child process whose pipes are read and written on the event loop. */
#ifndef TEVL_PROCESS_H
#define TEVL_PROCESS_H

#include "buffer.h"
#include "loop.h"

typedef enum { PROCESS_INPUT, PROCESS_OUTPUT, PROCESS_ERRORS, PROCESS_PIPES } process_pipe;

typedef struct {
    char **arguments, **environment; /* NULL-terminated; a NULL environment is inherited */
    const char *directory;
    bool capture_errors;
    bool supervised;    /* all that it starts ends with it, or with tevl; needs `capture_errors` */
    size_t limit;       /* unread bytes in a pipe; past it, the pipe is closed */
    loop_ticket ticket; /* announced on output and on exit */
} process_options;

typedef struct {
    uv_process_t handle;
    uv_pipe_t pipes[PROCESS_PIPES];
    buffer unread[PROCESS_PIPES];
    bool closed[PROCESS_PIPES];
    bool supervised, exited, input_unread;
    int code, signal;
    int open_handles;
    size_t limit;
    loop_ticket ticket;
} process;

/* Returns NULL and sets `error` to a libuv code on failure. */
process *process_spawn(const process_options *options, int *error);

void process_write(process *p, const char *bytes, size_t count);

/* Takes effect once all that was written has gone out. */
void process_close_input(process *p);

/* Whether the child, having exited, left some of its input unread. */
bool process_left_input(process *p);

void process_kill(process *p, int signal);

/* Kills the child if it still runs, and frees `p`. */
void process_end(process *p);

#endif
