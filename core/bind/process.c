/* Child processes, as base/process.lua sees them. */
#include "../process.h"
#include "bind.h"

#define PROCESS "tevl.process"

enum { OPTIONS = 1, TICKET, LIMIT };

/* Pushes a userdata that points at the strings of the list at `index`. */
static char **string_vector(lua_State *L, int index) {
    size_t count = lua_rawlen(L, index);
    char **vector = lua_newuserdatauv(L, (count + 1) * sizeof *vector, 0);
    for (size_t i = 0; i < count; i++) {
        if (lua_rawgeti(L, index, (lua_Integer)i + 1) != LUA_TSTRING)
            luaL_error(L, "a command's words must be strings");
        vector[i] = (char *)lua_tostring(L, -1);
        lua_pop(L, 1);
    }
    vector[count] = NULL;
    return vector;
}

/* spawn({words..., environment = {"NAME=value"...}?, cwd?, capture_errors?, supervised?}, ticket, limit) ->
 * process, pid */
static int spawn(lua_State *L) {
    luaL_checktype(L, OPTIONS, LUA_TTABLE);
    luaL_argcheck(L, lua_rawlen(L, OPTIONS) > 0, OPTIONS, "no command");
    process_options options = {.ticket = luaL_checkinteger(L, TICKET),
                               .limit = (size_t)luaL_checkinteger(L, LIMIT),
                               .directory = bind_string_field(L, OPTIONS, "cwd"),
                               .capture_errors = bind_flag_field(L, OPTIONS, "capture_errors"),
                               .supervised = bind_flag_field(L, OPTIONS, "supervised")};
    options.arguments = string_vector(L, OPTIONS);
    if (lua_getfield(L, OPTIONS, "environment") == LUA_TTABLE)
        options.environment = string_vector(L, lua_gettop(L));
    process **box = bind_new(L, PROCESS, sizeof(process *));
    int error;
    *box = process_spawn(&options, &error);
    if (!*box)
        return bind_fail(L, uv_strerror(error));
    lua_pushinteger(L, (*box)->handle.pid);
    return 2;
}

static process *self(lua_State *L) {
    process **box = luaL_checkudata(L, 1, PROCESS);
    luaL_argcheck(L, *box, 1, "the process is closed");
    return *box;
}

static int write_input(lua_State *L) {
    size_t size;
    const char *bytes = luaL_checklstring(L, 2, &size);
    process_write(self(L), bytes, size);
    return 0;
}

static int close_input(lua_State *L) {
    process_close_input(self(L));
    return 0;
}

/* process:take("output" | "errors", whole_line?) -> the unread bytes, or their first line; whether the pipe
 * ended */
static int take(lua_State *L) {
    static const char *const names[] = {"output", "errors", NULL};
    process *p = self(L);
    int which = PROCESS_OUTPUT + luaL_checkoption(L, 2, NULL, names);
    buffer *unread = &p->unread[which];
    size_t count = unread->size;
    if (lua_toboolean(L, 3)) {
        const char *newline = memchr(buffer_bytes(unread), '\n', count);
        count = newline ? (size_t)(newline - unread->data) + 1 : p->closed[which] ? count : 0;
    }
    lua_pushlstring(L, buffer_bytes(unread), count);
    if (count > 0) {
        unread->size -= count;
        memmove(unread->data, unread->data + count, unread->size);
    }
    lua_pushboolean(L, p->closed[which]);
    return 2;
}

/* process:status() -> code, signal, whether it left input unread | nil while it runs */
static int status(lua_State *L) {
    process *p = self(L);
    if (!p->exited)
        return 0;
    lua_pushinteger(L, p->code);
    lua_pushinteger(L, p->signal);
    lua_pushboolean(L, process_left_input(p));
    return 3;
}

static int kill_process(lua_State *L) {
    process_kill(self(L), (int)luaL_checkinteger(L, 2));
    return 0;
}

static int end_process(lua_State *L) {
    process **box = luaL_checkudata(L, 1, PROCESS);
    if (*box)
        process_end(*box);
    *box = NULL;
    return 0;
}

void bind_process(lua_State *L) {
    static const luaL_Reg methods[] = {{"write", write_input}, {"close_input", close_input}, {"take", take},
                                       {"status", status},     {"kill", kill_process},       {NULL, NULL}};
    bind_class(L, PROCESS, methods, end_process);
    lua_pushcfunction(L, spawn);
    lua_setfield(L, -2, "spawn");
}
