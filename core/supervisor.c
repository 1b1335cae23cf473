/* Runs a command, adopts its orphans, and kills them all at the end. */
#include "supervisor.h"

#include <dirent.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CANNOT_RUN = 127, SIGNALLED = 128 };

#ifdef __linux__
#include <sys/prctl.h>
#include <sys/signalfd.h>

static pid_t parent_of(pid_t pid) {
    char text[256];
    snprintf(text, sizeof text, "/proc/%d/stat", pid);
    FILE *file = fopen(text, "r");
    if (!file)
        return 0;
    text[fread(text, 1, sizeof text - 1, file)] = '\0';
    fclose(file);
    /* "PID (NAME) S PARENT", where the name may hold anything. */
    const char *name_end = strrchr(text, ')');
    return name_end ? (pid_t)strtol(name_end + strlen(") S"), NULL, 10) : 0;
}

/* Only children are killed: their ids cannot pass to another process before we have waited for them. */
static int kill_children(void) {
    DIR *processes = opendir("/proc");
    if (!processes)
        return 0;
    int killed = 0;
    for (const struct dirent *entry; (entry = readdir(processes));) {
        pid_t pid = (pid_t)strtol(entry->d_name, NULL, 10);
        if (pid > 0 && parent_of(pid) == getpid() && kill(pid, SIGKILL) == 0)
            killed++;
    }
    closedir(processes);
    return killed;
}

/* As each generation dies, the next becomes our children. */
static void kill_descendants(void) {
    for (pid_t ended; (ended = waitpid(-1, NULL, WNOHANG)) >= 0;) {
        if (ended > 0)
            continue;
        int killed = kill_children();
        if (killed == 0)
            return; /* the rest are another user's */
        while (killed-- > 0)
            wait(NULL);
    }
}

static int watch(pid_t command, int signals) {
    /* With no events asked for, standard error wakes us only when its reader has gone. */
    struct pollfd watched[] = {{.fd = signals, .events = POLLIN}, {.fd = STDERR_FILENO}};
    struct signalfd_siginfo received;
    while (poll(watched, 2, -1) > 0 && !watched[1].revents && read(signals, &received, sizeof received) > 0 &&
           received.ssi_signo == SIGCHLD) {
        int status;
        for (pid_t ended; (ended = waitpid(-1, &status, WNOHANG)) > 0;)
            if (ended == command)
                return WIFEXITED(status) ? WEXITSTATUS(status) : SIGNALLED + WTERMSIG(status);
    }
    return SIGNALLED + SIGKILL;
}

int supervisor_run(char **command) {
    sigset_t handled, original;
    sigemptyset(&handled);
    sigaddset(&handled, SIGCHLD);
    sigaddset(&handled, SIGTERM);
    sigprocmask(SIG_BLOCK, &handled, &original);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    pid_t child = fork();
    if (child == 0) {
        setpgid(0, 0); /* so that a script's `kill 0` spares the supervisor */
        sigprocmask(SIG_SETMASK, &original, NULL);
        execvp(command[0], command);
    }
    if (child <= 0) {
        perror(command[0]);
        return CANNOT_RUN;
    }
    close(STDIN_FILENO);
    close(STDOUT_FILENO);
    int status = watch(child, signalfd(-1, &handled, 0));
    kill_descendants();
    return status;
}
#else
/* Only Linux lets a process adopt orphans. */
int supervisor_run(char **command) {
    fprintf(stderr, "%s: tevl can supervise a program on Linux only\n", command[0]);
    return CANNOT_RUN;
}
#endif
