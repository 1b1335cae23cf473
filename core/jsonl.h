/* A results file that only ever grows by whole lines. Functions return 0 or an errno value. */
#ifndef TEVL_JSONL_H
#define TEVL_JSONL_H

#include <stdbool.h>
#include <sys/types.h>

typedef struct {
    int fd; /* -1 when closed */
    off_t size;
    bool written;
} jsonl_file;

/* `fresh` refuses a file that exists (EEXIST). A file that another process is writing gives EWOULDBLOCK. */
int jsonl_open(jsonl_file *file, const char *path, bool fresh);

/* `line` ends in its newline. On failure, whatever part of it was written is taken back. */
int jsonl_write(jsonl_file *file, const char *line, size_t size);

int jsonl_truncate(jsonl_file *file, off_t size);
int jsonl_close(jsonl_file *file);

/* The two halves of `jsonl_close`, for a caller that cannot wait for the disk just now. */
int jsonl_release(jsonl_file *file);
int jsonl_sync(const char *path);

#endif
