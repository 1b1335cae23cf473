/* HTTP transfers, as base/http.lua sees them. */
#include "../http.h"
#include "bind.h"

#define TRANSFER "tevl.transfer"

enum {
    URL = 1,
    METHOD,
    HEADERS,
    BODY,
    WANTS_EVENTS,
    TICKET,
    TIMEOUT,
    CONNECT_TIMEOUT,
    BODY_LIMIT,
    STREAM_LIMIT,
    ONCE
};

static void append_part(lua_State *L, int part, buffer *out) {
    if (lua_type(L, part) != LUA_TSTRING)
        luaL_error(L, "'body' must be a string, not a %s", luaL_typename(L, part));
    size_t size;
    const char *bytes = lua_tolstring(L, part, &size);
    buffer_append(out, bytes, size);
}

/* A body is a string or a list of them. Joining it in C saves making a long Lua string for each request. */
static void join_body(lua_State *L, buffer *out) {
    if (!lua_istable(L, BODY)) {
        append_part(L, BODY, out);
        return;
    }
    for (lua_Integer i = 1; lua_rawgeti(L, BODY, i) != LUA_TNIL; i++) {
        append_part(L, -1, out);
        lua_pop(L, 1);
    }
    lua_pop(L, 1);
}

/* start(url, method?, header_list, body?, wants_events, ticket, timeout, connect_timeout, body_limit,
 * stream_limit, once) */
static int start(lua_State *L) {
    http_request request = {.url = luaL_checkstring(L, URL),
                            .method = luaL_optstring(L, METHOD, NULL),
                            .headers = *(struct curl_slist **)luaL_checkudata(L, HEADERS, BIND_HEADER_LIST),
                            .has_body = !lua_isnil(L, BODY),
                            .wants_events = lua_toboolean(L, WANTS_EVENTS),
                            .once = lua_toboolean(L, ONCE),
                            .ticket = luaL_checkinteger(L, TICKET),
                            .timeout = luaL_checknumber(L, TIMEOUT),
                            .connect_timeout = luaL_checknumber(L, CONNECT_TIMEOUT),
                            .body_limit = (size_t)luaL_checkinteger(L, BODY_LIMIT),
                            .stream_limit = (size_t)luaL_checkinteger(L, STREAM_LIMIT)};
    http_transfer **box = bind_new(L, TRANSFER, sizeof(http_transfer *));
    lua_pushvalue(L, HEADERS);
    lua_setiuservalue(L, -2, 1);
    *box = http_new();
    if (request.has_body)
        join_body(L, http_body(*box));
    http_start(*box, &request);
    return 1;
}

static http_transfer *self(lua_State *L) {
    http_transfer **box = luaL_checkudata(L, 1, TRANSFER);
    luaL_argcheck(L, *box, 1, "the transfer is closed");
    return *box;
}

static int drained(lua_State *L) {
    lua_pushboolean(L, http_drained(self(L)));
    return 1;
}

/* transfer:next_event() -> data, name?, at | nil */
static int next_event(lua_State *L) {
    http_event event;
    if (!http_next_event(self(L), &event))
        return 0;
    lua_pushlstring(L, event.data, event.data_size);
    if (event.name_size > 0)
        lua_pushlstring(L, event.name, event.name_size);
    else
        lua_pushnil(L);
    lua_pushnumber(L, event.at);
    return 3;
}

/* transfer:reply() -> status, header lines, body, streamed, seconds, first_byte, and a failure's kind and
 * message */
static int reply(lua_State *L) {
    const http_reply *r = http_progress(self(L));
    lua_pushinteger(L, r->status);
    lua_pushlstring(L, buffer_bytes(&r->headers), r->headers.size);
    lua_pushlstring(L, buffer_bytes(&r->body), r->failure ? 0 : r->body.size);
    lua_pushboolean(L, r->streamed);
    lua_pushnumber(L, r->seconds);
    lua_pushnumber(L, r->first_byte);
    lua_pushstring(L, r->failure);
    lua_pushstring(L, r->message);
    return 8;
}

static int end_transfer(lua_State *L) {
    http_transfer **box = luaL_checkudata(L, 1, TRANSFER);
    if (*box)
        http_end(*box);
    *box = NULL;
    return 0;
}

void bind_http(lua_State *L) {
    static const luaL_Reg methods[] = {
        {"drained", drained}, {"next_event", next_event}, {"reply", reply}, {NULL, NULL}};
    bind_class(L, TRANSFER, methods, end_transfer);
    lua_pushcfunction(L, start);
    lua_setfield(L, -2, "start");
}
