/* The retry loop. Both the attempt and the sleep may yield, so it is written with a continuation. */
#include "../retry.h"
#include "../loop.h"
#include "bind.h"

enum { ATTEMPT = 1, SUBJECT, SLEEP, POLICY, RESULT, FAILURE };

static retry_failure read_failure(lua_State *L, int index) {
    luaL_checktype(L, index, LUA_TTABLE);
    retry_failure f = {.status = (long)bind_number_field(L, index, "status", 0),
                       .body_delay = bind_number_field(L, index, "retry_after", -1)};
    if (lua_getfield(L, index, "retryable") != LUA_TNIL)
        f.advice = lua_toboolean(L, -1) ? RETRY_ALWAYS : RETRY_NEVER;
    if (lua_getfield(L, index, "headers") == LUA_TTABLE) {
        f.should_retry = bind_string_field(L, -1, "x-should-retry");
        f.after_ms = bind_string_field(L, -1, "retry-after-ms");
        f.after = bind_string_field(L, -1, "retry-after");
    }
    lua_pop(L, 2);
    return f;
}

static double next_delay(lua_State *L, int tries) {
    retry_policy policy = {.retries = (int)bind_number_field(L, POLICY, "retries", 0),
                           .first_delay = bind_number_field(L, POLICY, "first_delay", 0),
                           .max_backoff = bind_number_field(L, POLICY, "max_backoff", 0),
                           .max_wait = bind_number_field(L, POLICY, "max_wait", 0)};
    retry_failure failure = read_failure(L, FAILURE);
    /* Not seeded on purpose: shards with one seed must not all retry at the same moment. */
    double jitter = (double)(uv_hrtime() * 0x9E3779B97F4A7C15U >> 44) / (1 << 20);
    return retry_delay(&policy, &failure, tries, jitter, time(NULL));
}

/* `calls` counts the calls that have returned. They alternate: an attempt, a sleep, an attempt. */
static int continuation(lua_State *L, int status, lua_KContext calls) {
    (void)status;
    for (;; calls++) {
        int tries = (int)(calls + 1) / 2;
        if (calls % 2 == 0) {
            lua_settop(L, POLICY);
            lua_pushvalue(L, ATTEMPT);
            lua_pushvalue(L, SUBJECT);
            lua_callk(L, 1, 2, calls + 1, continuation);
            continue;
        }
        double delay = lua_toboolean(L, RESULT) ? -1 : next_delay(L, tries);
        if (delay < 0) {
            lua_pushinteger(L, tries - 1);
            return 3;
        }
        lua_pushvalue(L, SLEEP);
        lua_pushnumber(L, delay);
        lua_callk(L, 1, 0, calls + 1, continuation);
    }
}

/* run(attempt, subject, sleep, policy) -> what attempt(subject) last gave, a result or a failure, and the
 * retries made */
static int run(lua_State *L) {
    luaL_checktype(L, POLICY, LUA_TTABLE);
    return continuation(L, LUA_OK, 0);
}

/* requested_delay(failure) -> seconds that the server asked for | nil */
static int requested_delay(lua_State *L) {
    retry_failure failure = read_failure(L, 1);
    double delay = retry_requested_delay(&failure, time(NULL));
    if (delay < 0)
        lua_pushnil(L);
    else
        lua_pushnumber(L, delay);
    return 1;
}

void bind_retry(lua_State *L) {
    static const luaL_Reg functions[] = {{"run", run}, {"requested_delay", requested_delay}, {NULL, NULL}};
    luaL_setfuncs(L, functions, 0);
}
