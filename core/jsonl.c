/* A results file that only ever grows by whole lines. */
#include "jsonl.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

int jsonl_open(jsonl_file *file, const char *path, bool fresh) {
    file->fd = open(path, O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC | (fresh ? O_EXCL : 0), 0666);
    if (file->fd < 0)
        return errno;
    /* Some network file systems have no locks; only a lock that is held matters. */
    if (flock(file->fd, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        close(file->fd);
        file->fd = -1;
        return EWOULDBLOCK;
    }
    file->size = lseek(file->fd, 0, SEEK_END);
    file->written = false;
    return 0;
}

static bool ends_mid_line(const jsonl_file *file) {
    char last;
    return file->size > 0 && pread(file->fd, &last, 1, file->size - 1) == 1 && last != '\n';
}

static int write_all(int fd, const char *bytes, size_t size) {
    while (size > 0) {
        ssize_t written = write(fd, bytes, size);
        if (written < 0 && errno != EINTR)
            return errno;
        if (written > 0) {
            bytes += written;
            size -= (size_t)written;
        }
    }
    return 0;
}

int jsonl_write(jsonl_file *file, const char *line, size_t size) {
    /* An editor may have saved the file without its last newline. */
    bool separate = !file->written && ends_mid_line(file);
    int error = separate ? write_all(file->fd, "\n", 1) : 0;
    if (!error)
        error = write_all(file->fd, line, size);
    if (error) {
        jsonl_truncate(file, file->size);
        return error;
    }
    file->size += (off_t)(size + separate);
    file->written = true;
    return 0;
}

int jsonl_truncate(jsonl_file *file, off_t size) {
    if (ftruncate(file->fd, size) != 0)
        return errno;
    file->size = size;
    return 0;
}

static int sync_data(int fd) {
    /* EINVAL, or ENOTSUP on macOS: a pipe or a terminal, which has nothing to sync. */
    return fsync(fd) != 0 && errno != EINVAL && errno != ENOTSUP ? errno : 0;
}

int jsonl_close(jsonl_file *file) {
    int unsynced = file->fd >= 0 && file->written ? sync_data(file->fd) : 0, unclosed = jsonl_release(file);
    return unsynced ? unsynced : unclosed;
}

int jsonl_release(jsonl_file *file) {
    int error = file->fd >= 0 && close(file->fd) != 0 && errno != EINTR ? errno : 0;
    file->fd = -1;
    return error;
}

int jsonl_sync(const char *path) {
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return errno == ENOENT ? 0 : errno; /* a finished file may have been moved away */
    int error = sync_data(fd);
    close(fd);
    return error;
}
