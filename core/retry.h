/* The retry policy: whether to try again, and after how long. */
#ifndef TEVL_RETRY_H
#define TEVL_RETRY_H

#include <stdbool.h>
#include <time.h>

typedef struct {
    int retries;        /* after the first try */
    double first_delay; /* seconds; doubles with each try */
    double max_backoff; /* seconds */
    double max_wait;    /* seconds; a server that asks for longer is not retried early */
} retry_policy;

typedef enum { RETRY_BY_STATUS, RETRY_ALWAYS, RETRY_NEVER } retry_advice;

typedef struct {
    long status; /* 0 when no reply came */
    retry_advice advice;
    const char *should_retry, *after_ms, *after; /* x-should-retry, retry-after-ms, Retry-After, or NULL */
    double body_delay;                           /* seconds that the body asked for, or negative */
} retry_failure;

/* Seconds that the server asked for, or a negative number. */
double retry_requested_delay(const retry_failure *failure, time_t now);

/* Seconds to wait after `tries` tries, or a negative number to give up. `jitter` is in [0, 1). */
double retry_delay(const retry_policy *policy, const retry_failure *failure, int tries, double jitter,
                   time_t now);

#endif
