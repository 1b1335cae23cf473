/*
 * The agent loop. It owns the turn budget, the order of tool calls and the transcript, and asks three methods
 * of its driver for the rest. Any of them may yield, so the loop is a state machine with one continuation.
 *
 *   driver:next_message(stop)        the user's next message, or nil to end
 *   driver:complete(messages, turn)  a reply {message?, tool_calls?, truncated?, stop?}, or nil to end
 *   driver:call(tool_call, turn)     the text of the tool's result
 *
 * `stop` says how the previous answer ended: "reply", "length", "max_turns" or the reply's own `stop`.
 */
#include "bind.h"

/* The stack holds the loop's whole state. RETURNED is what the latest method gave. */
enum { DRIVER = 1, MESSAGES, MAX_TURNS, COUNTERS, CALLS, RETURNED };

typedef enum { AFTER_USER, AFTER_MODEL, AFTER_TOOL, FINISHED } phase;

typedef struct {
    lua_Integer turns;      /* in all */
    lua_Integer turns_used; /* on the latest user message */
    lua_Integer call;       /* the index of the current one in CALLS */
} counters;

/* Each ask_ function leaves a method and its arguments above CALLS, and returns the phase that follows it. */
static void push_method(lua_State *L, const char *name) {
    lua_settop(L, CALLS);
    lua_getfield(L, DRIVER, name);
    lua_pushvalue(L, DRIVER);
}

static phase ask_user(lua_State *L, const char *stop) {
    lua_pushstring(L, stop);
    lua_replace(L, CALLS);
    push_method(L, "next_message");
    lua_pushvalue(L, CALLS);
    return AFTER_USER;
}

static phase ask_model(lua_State *L, const counters *c) {
    if (c->turns_used >= lua_tointeger(L, MAX_TURNS))
        return ask_user(L, "max_turns");
    push_method(L, "complete");
    lua_pushvalue(L, MESSAGES);
    lua_pushinteger(L, c->turns + 1);
    return AFTER_MODEL;
}

static phase ask_next_tool(lua_State *L, counters *c) {
    if (++c->call > (lua_Integer)lua_rawlen(L, CALLS))
        return ask_model(L, c);
    push_method(L, "call");
    lua_rawgeti(L, CALLS, c->call);
    lua_pushinteger(L, c->turns);
    return AFTER_TOOL;
}

/* Pops a message onto the end of the transcript. */
static void append(lua_State *L) {
    lua_rawseti(L, MESSAGES, (lua_Integer)lua_rawlen(L, MESSAGES) + 1);
}

static void push_message(lua_State *L, const char *role) {
    lua_createtable(L, 0, 3);
    bind_set_string(L, "role", role);
    lua_pushvalue(L, RETURNED);
    lua_setfield(L, -2, "content");
}

static phase on_user_message(lua_State *L, counters *c) {
    if (lua_isnil(L, RETURNED))
        return FINISHED;
    push_message(L, "user");
    append(L);
    c->turns_used = 0;
    return ask_model(L, c);
}

static phase on_reply(lua_State *L, counters *c) {
    if (!lua_istable(L, RETURNED))
        return FINISHED;
    c->turns++;
    c->turns_used++;
    if (lua_getfield(L, RETURNED, "message") == LUA_TTABLE)
        append(L);
    /* Calls keep the loop going whatever the finish reason says. */
    if (lua_getfield(L, RETURNED, "tool_calls") == LUA_TTABLE && lua_rawlen(L, -1) > 0) {
        lua_replace(L, CALLS);
        c->call = 0;
        return ask_next_tool(L, c);
    }
    const char *stop = bind_string_field(L, RETURNED, "stop");
    return ask_user(L, stop ? stop : bind_flag_field(L, RETURNED, "truncated") ? "length" : "reply");
}

static phase on_tool_result(lua_State *L, counters *c) {
    push_message(L, "tool");
    lua_rawgeti(L, CALLS, c->call);
    lua_getfield(L, -1, "id");
    lua_setfield(L, -3, "tool_call_id");
    lua_pop(L, 1);
    append(L);
    return ask_next_tool(L, c);
}

static int continuation(lua_State *L, int status, lua_KContext next) {
    (void)status;
    counters *c = lua_touserdata(L, COUNTERS);
    for (;;) {
        next = next == AFTER_USER    ? on_user_message(L, c)
               : next == AFTER_MODEL ? on_reply(L, c)
                                     : on_tool_result(L, c);
        if (next == FINISHED)
            break;
        lua_callk(L, lua_gettop(L) - RETURNED, 1, next, continuation);
    }
    lua_pushinteger(L, c->turns);
    return 1;
}

/* run(driver, messages, max_turns) -> the number of model turns. `messages` grows into the transcript. */
static int run(lua_State *L) {
    luaL_checktype(L, DRIVER, LUA_TTABLE);
    luaL_checktype(L, MESSAGES, LUA_TTABLE);
    luaL_argcheck(L, luaL_checkinteger(L, MAX_TURNS) > 0, MAX_TURNS, "must be at least 1");
    lua_settop(L, MAX_TURNS);
    *(counters *)lua_newuserdatauv(L, sizeof(counters), 0) = (counters){0};
    push_method(L, "next_message");
    lua_callk(L, 1, 1, AFTER_USER, continuation);
    return continuation(L, LUA_OK, AFTER_USER);
}

void bind_agent(lua_State *L) {
    lua_pushcfunction(L, run);
    lua_setfield(L, -2, "run");
}
