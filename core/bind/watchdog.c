/*
 * Looks after Lua code that does not wait. At each tick of a CPU-time signal, a hook lets the event loop
 * catch up, so that a busy task adds no more than a tick to the latency of the others. A task whose
 * user's code has overrun is stopped. A call from that code into tevl's costs it at most one tick, however
 * long the call takes: large work is then no overrun, and an endless loop of calls still is.
 */
#include "../loop.h"
#include "bind.h"

#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <sys/time.h>

/* No kernel counts CPU time more coarsely than this, so no tick is lost. */
enum { TICKS_PER_SECOND = 100, TICKS_BEFORE_INTERRUPT = 20 };

static lua_State *volatile task;    /* the coroutine that the scheduler resumed */
static lua_State *volatile running; /* that, or one that it resumed itself */
static volatile sig_atomic_t ticks; /* since the task was resumed */
static int ticks_seen;              /* by the hook */
static volatile sig_atomic_t user_ticks, allowed_ticks;
static const char *own_source; /* how the chunk names of tevl's modules begin */
static const void *caller;     /* the user's function that owes a tick when its call returns */
static pthread_t lua_thread;
static bool preempted, raised;
static int preempted_line; /* once a hook has yielded, Lua gives the line of the instruction before */

static void on_instruction(lua_State *L, lua_Debug *where);

static bool overran(void) {
    return user_ticks > allowed_ticks;
}

static bool must_stop(void) {
    return overran() || (ticks >= TICKS_BEFORE_INTERRUPT && loop_interrupt_pending());
}

static const void *function_of(lua_State *L, lua_Debug *frame) {
    lua_getinfo(L, "f", frame);
    const void *function = lua_topointer(L, -1);
    lua_pop(L, 1);
    return function;
}

static void on_return(lua_State *L, lua_Debug *where) {
    (void)where;
    lua_Debug frame;
    if (lua_getstack(L, 1, &frame) && function_of(L, &frame) == caller) {
        user_ticks++;
        lua_sethook(L, overran() ? on_instruction : NULL, LUA_MASKCOUNT, 1);
    }
}

/* Charges the new ticks if a user's function is running, or else waits for the return to the nearest one. */
static void charge(lua_State *L) {
    lua_Debug frame;
    for (int level = 0; lua_getstack(L, level, &frame); level++) {
        lua_getinfo(L, "S", &frame);
        if (*frame.what == 'C' || strncmp(frame.source, own_source, strlen(own_source)) == 0)
            continue;
        if (level == 0) {
            user_ticks += ticks - ticks_seen;
        } else {
            caller = function_of(L, &frame);
            lua_sethook(L, on_return, LUA_MASKRET, 0);
        }
        return;
    }
}

static void on_instruction(lua_State *L, lua_Debug *where) {
    if (!must_stop()) {
        lua_sethook(L, NULL, 0, 0);
        if (allowed_ticks < INT_MAX)
            charge(L);
        loop_catch_up();
        ticks_seen = ticks; /* that was other tasks' I/O, which nobody is charged for */
        if (!overran())
            return;
        lua_sethook(L, on_instruction, LUA_MASKCOUNT, 1);
    }
    if (L == task && lua_isyieldable(L)) {
        /* Unlike an error, a yield cannot be swallowed by pcall. */
        lua_sethook(L, NULL, 0, 0);
        preempted = true;
        lua_getinfo(L, "l", where);
        preempted_line = where->currentline;
        lua_yield(L, 0);
    } else {
        /* The first error leaves the handlers time to report it. After that, every instruction raises one. */
        if (!raised)
            lua_sethook(L, NULL, 0, 0);
        raised = true;
        luaL_where(L, 0);
        lua_pushstring(L, overran() ? "ran for too long without finishing" : "interrupted");
        lua_concat(L, 2);
        lua_error(L);
    }
}

static void on_tick(int signal) {
    (void)signal;
    if (!running || !pthread_equal(pthread_self(), lua_thread))
        return;
    ticks++;
    lua_Hook hook = lua_gethook(running);
    if (must_stop() || !hook || hook == on_return)              /* a debugger keeps its hook */
        lua_sethook(running, on_instruction, LUA_MASKCOUNT, 1); /* made to be called from a signal */
}

/* resume(coroutine, cpu_seconds?, own_source) -> "waiting" | "finished" | "preempted" or "overran", line |
 * "failed", error. The last argument must be the same string each time. */
static int resume(lua_State *L) {
    lua_State *thread = lua_tothread(L, 1);
    luaL_argexpected(L, thread, 1, "coroutine");
    int allowed = lua_isnoneornil(L, 2) ? INT_MAX : (int)(luaL_checknumber(L, 2) * TICKS_PER_SECOND);
    own_source = luaL_checkstring(L, 3);
    lua_State *outer_task = task, *outer_running = running;
    int outer_allowed = allowed_ticks, results;

    ticks = ticks_seen = user_ticks = 0;
    allowed_ticks = allowed;
    task = running = thread;
    int status = lua_resume(thread, L, 0, &results);
    running = outer_running;
    /* The count starts afresh at the next resume, so a tick that is still owed need not be watched for. */
    if (lua_gethook(thread) == on_return)
        lua_sethook(thread, NULL, 0, 0);
    task = outer_task;
    bool too_long = overran(), forced = preempted;
    preempted = raised = false;
    ticks = ticks_seen = user_ticks = 0;
    allowed_ticks = outer_allowed;

    if (status != LUA_OK && status != LUA_YIELD) {
        lua_pushliteral(L, "failed");
        lua_xmove(thread, L, 1);
        return 2;
    }
    if (forced) {
        lua_pushstring(L, too_long ? "overran" : "preempted");
        lua_pushinteger(L, preempted_line);
        return 2;
    }
    lua_pop(thread, results);
    lua_pushstring(L, status == LUA_OK ? "finished" : "waiting");
    return 1;
}

/* Calls upvalue 1, which resumes the coroutine in upvalue 2 or else in argument 1, and keeps `running` true.
 */
static int call_tracked(lua_State *L) {
    lua_State *outer = running, *thread = lua_tothread(L, lua_upvalueindex(2));
    thread = thread ? thread : lua_tothread(L, 1);
    lua_pushvalue(L, lua_upvalueindex(1));
    lua_insert(L, 1);
    running = thread ? thread : outer;
    int status = lua_pcall(L, lua_gettop(L) - 1, LUA_MULTRET, 0);
    running = outer;
    if (outer && must_stop())
        lua_sethook(L, on_instruction, LUA_MASKCOUNT, 1);
    return status == LUA_OK ? lua_gettop(L) : lua_error(L);
}

/* coroutine.wrap, whose result holds its coroutine as its first upvalue. */
static int wrap_tracked(lua_State *L) {
    luaL_checktype(L, 1, LUA_TFUNCTION);
    lua_pushvalue(L, lua_upvalueindex(1));
    lua_pushvalue(L, 1);
    lua_call(L, 1, 1);
    lua_getupvalue(L, -1, 1);
    lua_pushcclosure(L, call_tracked, 2);
    return 1;
}

static void track(lua_State *L, const char *name, lua_CFunction tracker) {
    lua_getglobal(L, "coroutine");
    lua_getfield(L, -1, name);
    lua_pushcclosure(L, tracker, 1);
    lua_setfield(L, -2, name);
    lua_pop(L, 1);
}

void bind_watchdog(lua_State *L) {
    track(L, "resume", call_tracked);
    track(L, "wrap", wrap_tracked);
    lua_thread = pthread_self();
    struct sigaction action = {.sa_handler = on_tick, .sa_flags = SA_RESTART};
    sigaction(SIGVTALRM, &action, NULL);
    const struct timeval tick = {.tv_usec = 1000000 / TICKS_PER_SECOND};
    setitimer(ITIMER_VIRTUAL, &(struct itimerval){.it_interval = tick, .it_value = tick}, NULL);
    lua_pushcfunction(L, resume);
    lua_setfield(L, -2, "resume");
}
