/* The JSONL writer: a value goes from the encoder to the file in one write. */
#include "../jsonl.h"
#include "bind.h"

#include <errno.h>

#define WRITER "tevl.writer"

static int outcome(lua_State *L, int error) {
    if (error)
        return bind_fail(L, strerror(error));
    lua_pushboolean(L, true);
    return 1;
}

/* open(path, fresh) -> writer | nil, cause, "exists" or "busy" where one of them is the cause */
static int open_writer(lua_State *L) {
    const char *path = luaL_checkstring(L, 1);
    bool fresh = lua_toboolean(L, 2);
    int error = jsonl_open(bind_new(L, WRITER, sizeof(jsonl_file)), path, fresh);
    if (!error)
        return 1;
    bind_fail(L, error == EWOULDBLOCK ? "another process is writing to it" : strerror(error));
    lua_pushstring(L, error == EEXIST ? "exists" : error == EWOULDBLOCK ? "busy" : NULL);
    return 3;
}

/* writer:write(value, most_bytes?) -> true | nil, cause. Raises if the value makes no such line. */
static int write_line(lua_State *L) {
    jsonl_file *file = luaL_checkudata(L, 1, WRITER);
    lua_Integer limit = luaL_optinteger(L, 3, LUA_MAXINTEGER);
    buffer *line = bind_encode(L, 2, 0);
    if ((lua_Integer)line->size > limit)
        return luaL_error(L, "it is over the limit of %I MB", limit >> 20);
    buffer_append_byte(line, '\n');
    return outcome(L, jsonl_write(file, line->data, line->size));
}

static int truncate_file(lua_State *L) {
    return outcome(L, jsonl_truncate(luaL_checkudata(L, 1, WRITER), luaL_checkinteger(L, 2)));
}

static int end_writer(lua_State *L) {
    return outcome(L, jsonl_close(luaL_checkudata(L, 1, WRITER)));
}

static int release(lua_State *L) {
    return outcome(L, jsonl_release(luaL_checkudata(L, 1, WRITER)));
}

/* sync(path) -> true | nil, cause */
static int sync_file(lua_State *L) {
    return outcome(L, jsonl_sync(luaL_checkstring(L, 1)));
}

void bind_jsonl(lua_State *L) {
    static const luaL_Reg methods[] = {
        {"write", write_line}, {"truncate", truncate_file}, {"release", release}, {NULL, NULL}};
    bind_class(L, WRITER, methods, end_writer);
    luaL_setfuncs(L, (const luaL_Reg[]){{"open", open_writer}, {"sync", sync_file}, {NULL, NULL}}, 0);
}
