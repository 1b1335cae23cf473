/* The retry policy: whether to try again, and after how long. */
#include "retry.h"

#include <curl/curl.h>
#include <math.h>
#include <stdlib.h>
#include <strings.h>

static bool worth_retrying(const retry_failure *f) {
    if (f->advice == RETRY_NEVER || (f->should_retry && strcasecmp(f->should_retry, "false") == 0))
        return false;
    if (f->advice == RETRY_ALWAYS || (f->should_retry && strcasecmp(f->should_retry, "true") == 0))
        return true;
    return f->status == 0 || f->status == 408 || f->status == 409 || f->status == 429 || f->status >= 500;
}

static double read_amount(const char *text) {
    if (!text)
        return -1;
    char *end;
    double amount = strtod(text, &end);
    return end != text && *end == '\0' && isfinite(amount) ? amount : -1;
}

double retry_requested_delay(const retry_failure *f, time_t now) {
    double milliseconds = read_amount(f->after_ms), seconds = read_amount(f->after);
    if (milliseconds >= 0)
        return milliseconds / 1000;
    if (seconds >= 0)
        return seconds;
    time_t date = f->after ? curl_getdate(f->after, NULL) : -1;
    if (date >= now)
        return difftime(date, now);
    return isfinite(f->body_delay) ? f->body_delay : -1;
}

double retry_delay(const retry_policy *policy, const retry_failure *f, int tries, double jitter, time_t now) {
    if (tries > policy->retries || !worth_retrying(f))
        return -1;
    double requested = retry_requested_delay(f, now);
    if (requested > policy->max_wait)
        return -1;
    /* Never earlier than asked, and spread a little, so that all who were refused do not return at once. */
    if (requested >= 0)
        return requested + jitter * fmin(requested, policy->first_delay) / 4;
    return fmin(ldexp(policy->first_delay, tries - 1), policy->max_backoff) * (0.5 + jitter / 2);
}
