/* Whatever a server's headers say, the wait is a number within the policy's bounds, or a refusal. */
#include "../../core/buffer.h"
#include "../../core/retry.h"
#include "harness.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *value = memcpy(allocate(size + 1), data, size);
    const retry_policy policy = {.retries = 3, .first_delay = 1, .max_backoff = 30, .max_wait = 300};
    const retry_failure failures[] = {{.status = 429, .after = value, .body_delay = -1},
                                      {.status = 429, .after_ms = value, .body_delay = -1}};
    for (size_t i = 0; i < 2; i++) {
        double delay = retry_delay(&policy, &failures[i], 1, 0.5, 1800000000);
        if (!(delay == -1 || (delay >= 0 && delay <= policy.max_wait + 1)))
            abort();
    }
    free(value);
    return 0;
}
