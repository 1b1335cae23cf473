/* measure COMMAND ...: runs it with its output dropped, and prints its exit status, wall and CPU seconds, and
 * peak KB. */
#include "../../core/loop.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static double seconds(struct timeval time) {
    return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

int main(int argc, char **argv) {
    double began = loop_now();
    pid_t child = argc > 1 ? fork() : -1;
    if (child == 0) {
        if (freopen("/dev/null", "w", stdout))
            execvp(argv[1], argv + 1);
        _exit(127);
    }
    int status;
    struct rusage usage;
    if (child < 0 || wait4(child, &status, 0, &usage) < 0)
        return EXIT_FAILURE;
    printf("%d %f %f %ld\n", WIFEXITED(status) ? WEXITSTATUS(status) : 128, loop_now() - began,
           seconds(usage.ru_utime) + seconds(usage.ru_stime), usage.ru_maxrss);
    return EXIT_SUCCESS;
}
