/* The event loop and its timers, as base/scheduler.lua sees them. */
#include "../loop.h"
#include "bind.h"

#include <math.h>

#define TIMER "tevl.timer"

typedef struct {
    uv_timer_t handle;
    loop_ticket ticket;
} timer;

static int now(lua_State *L) {
    lua_pushnumber(L, loop_now());
    return 1;
}

/* run(block, tickets) -> how many tickets it stored, whether any more can come, whether Ctrl-C was pressed */
static int run(lua_State *L) {
    luaL_checktype(L, 2, LUA_TTABLE);
    const loop_ticket *tickets;
    size_t count;
    bool alive = loop_run(lua_toboolean(L, 1), &tickets, &count);
    for (size_t i = 0; i < count; i++) {
        lua_pushinteger(L, tickets[i]);
        lua_rawseti(L, 2, (lua_Integer)i + 1);
    }
    lua_pushinteger(L, (lua_Integer)count);
    lua_pushboolean(L, alive);
    lua_pushboolean(L, loop_take_interrupt());
    return 3;
}

static void on_timer(uv_timer_t *handle) {
    loop_announce(((timer *)handle->data)->ticket);
}

/* timer(seconds, ticket, repeats?) -> a closable that announces the ticket, once or again and again */
static int start_timer(lua_State *L) {
    /* The loop's clock is cut to whole milliseconds, so one more keeps a timer from ringing early. */
    double seconds = luaL_checknumber(L, 1), milliseconds = seconds > 0 ? ceil(seconds * 1000) + 1 : 0;
    loop_ticket ticket = luaL_checkinteger(L, 2);
    uint64_t wait = (uint64_t)fmin(milliseconds, 1e15), repeat = lua_toboolean(L, 3) ? wait : 0;
    timer **box = bind_new(L, TIMER, sizeof(timer *));
    timer *t = *box = allocate(sizeof *t);
    t->ticket = ticket;
    uv_timer_init(loop_get(), &t->handle);
    t->handle.data = t;
    uv_update_time(loop_get());
    uv_timer_start(&t->handle, on_timer, wait, repeat);
    return 1;
}

static int end_timer(lua_State *L) {
    timer **box = luaL_checkudata(L, 1, TIMER);
    if (*box)
        uv_close((uv_handle_t *)&(*box)->handle, loop_free_data);
    *box = NULL;
    return 0;
}

void bind_loop(lua_State *L) {
    static const luaL_Reg functions[] = {{"now", now}, {"run", run}, {"timer", start_timer}, {NULL, NULL}};
    bind_class(L, TIMER, (const luaL_Reg[]){{NULL, NULL}}, end_timer);
    luaL_setfuncs(L, functions, 0);
}
