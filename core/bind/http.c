/* HTTP transfers, as tevl.http sees them. */
#include "../http.h"
#include "bind.h"

#include <ctype.h>
#include <stdlib.h>

#define TRANSFER "tevl.transfer"

enum { REQUEST = 1, TICKET, TIMEOUT, CONNECT_TIMEOUT, BODY_LIMIT, STREAM_LIMIT };

/* Checked before the list is built, so that an error leaks nothing. */
static void check_headers(lua_State *L, int headers) {
    for (lua_pushnil(L); lua_next(L, headers); lua_pop(L, 1)) {
        if (lua_type(L, -2) != LUA_TSTRING || !lua_isstring(L, -1))
            luaL_error(L, "headers must map names to text");
        if (strpbrk(lua_tostring(L, -2), ":\r\n") || strpbrk(lua_tostring(L, -1), "\r\n"))
            luaL_error(L, "header '%s' holds a line break or a stray colon", lua_tostring(L, -2));
    }
}

static int compare_lines(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* Sorted, so that one request is always the same bytes. Leaves the lines on the stack. */
static struct curl_slist *header_list(lua_State *L) {
    /* Waiting for a 100 Continue would add to the latency. */
    static const char no_expect[] = "Expect:";
    if (lua_getfield(L, REQUEST, "headers") != LUA_TTABLE)
        return curl_slist_append(NULL, no_expect);
    int headers = lua_gettop(L);
    check_headers(L, headers);
    for (lua_pushnil(L); lua_next(L, headers);) {
        luaL_checkstack(L, 4, "too many headers");
        lua_pushfstring(L, "%s: %s", lua_tostring(L, -2), lua_tostring(L, -1));
        lua_insert(L, -3);
        lua_pop(L, 1);
    }
    buffer *lines = bind_scratch();
    const char *line = no_expect;
    buffer_append(lines, &line, sizeof line);
    for (int i = headers + 1; i <= lua_gettop(L); i++) {
        line = lua_tostring(L, i);
        buffer_append(lines, &line, sizeof line);
    }
    size_t count = lines->size / sizeof line;
    qsort(lines->data, count, sizeof line, compare_lines);
    struct curl_slist *list = NULL;
    for (size_t i = 0; i < count; i++)
        list = curl_slist_append(list, ((const char **)lines->data)[i]);
    return list;
}

/*
 * The size of a body, which is a string or a list of them. With `out`, appends it too. Joined here, the long
 * part that every request repeats never becomes garbage for Lua to collect.
 */
static size_t join_body(lua_State *L, int body, buffer *out) {
    bool listed = lua_istable(L, body);
    lua_Integer count = listed ? (lua_Integer)lua_rawlen(L, body) : 1;
    size_t total = 0, size;
    for (lua_Integer i = 1; i <= count; i++) {
        if (listed)
            lua_rawgeti(L, body, i);
        else
            lua_pushvalue(L, body);
        if (lua_type(L, -1) != LUA_TSTRING)
            luaL_error(L, "'body' must be a string, not a %s", luaL_typename(L, -1));
        const char *part = lua_tolstring(L, -1, &size);
        if (out)
            buffer_append(out, part, size);
        total += size;
        lua_pop(L, 1);
    }
    return total;
}

/* start({url, method, headers, body, on_event}, ticket, timeout, connect_timeout, body_limit, stream_limit)
 */
static int start(lua_State *L) {
    luaL_checktype(L, REQUEST, LUA_TTABLE);
    http_request request = {.url = bind_string_field(L, REQUEST, "url"),
                            .method = bind_string_field(L, REQUEST, "method"),
                            .wants_events = bind_flag_field(L, REQUEST, "on_event"),
                            .ticket = luaL_checkinteger(L, TICKET),
                            .timeout = luaL_checknumber(L, TIMEOUT),
                            .connect_timeout = luaL_checknumber(L, CONNECT_TIMEOUT),
                            .body_limit = (size_t)luaL_checkinteger(L, BODY_LIMIT),
                            .stream_limit = (size_t)luaL_checkinteger(L, STREAM_LIMIT)};
    http_transfer **box = bind_new(L, TRANSFER, sizeof(http_transfer *));
    int self = lua_gettop(L);
    request.has_body = lua_getfield(L, REQUEST, "body") != LUA_TNIL;
    size_t body_size = request.has_body ? join_body(L, self + 1, NULL) : 0;
    request.headers = header_list(L);
    if (body_size > 0) {
        buffer_grow(&request.body, body_size);
        join_body(L, self + 1, &request.body);
    }
    *box = http_start(&request);
    lua_settop(L, self);
    return 1;
}

static http_transfer *self(lua_State *L) {
    http_transfer **box = luaL_checkudata(L, 1, TRANSFER);
    luaL_argcheck(L, *box, 1, "the transfer is closed");
    return *box;
}

static int done(lua_State *L) {
    lua_pushboolean(L, http_progress(self(L))->done);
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

static void set_header(lua_State *L, const char *line, const char *end) {
    const char *colon = memchr(line, ':', (size_t)(end - line));
    if (!colon)
        return;
    buffer *name = bind_scratch();
    for (; line < colon; line++)
        buffer_append_byte(name, (char)tolower((unsigned char)*line));
    lua_pushlstring(L, buffer_bytes(name), name->size);
    const char *value = colon + 1;
    while (value < end && isspace((unsigned char)*value))
        value++;
    while (end > value && isspace((unsigned char)end[-1]))
        end--;
    lua_pushlstring(L, value, (size_t)(end - value));
    lua_rawset(L, -3);
}

static void push_headers(lua_State *L, const buffer *headers) {
    lua_createtable(L, 0, 4);
    const char *line = buffer_bytes(headers), *end = line + headers->size;
    for (const char *stop; (stop = memchr(line, '\n', (size_t)(end - line))); line = stop + 1)
        set_header(L, line, stop);
}

/* transfer:reply() -> the reply so far, and the failure's kind and message if it failed */
static int reply(lua_State *L) {
    const http_reply *r = http_progress(self(L));
    lua_createtable(L, 0, 6);
    lua_pushinteger(L, r->status);
    lua_setfield(L, -2, "status");
    push_headers(L, &r->headers);
    lua_setfield(L, -2, "headers");
    lua_pushlstring(L, buffer_bytes(&r->body), r->failure ? 0 : r->body.size);
    lua_setfield(L, -2, "body");
    lua_pushboolean(L, r->streamed);
    lua_setfield(L, -2, "streamed");
    bind_set_number(L, "seconds", r->seconds);
    bind_set_number(L, "first_byte", r->first_byte);
    lua_pushstring(L, r->failure);
    lua_pushstring(L, r->message);
    return 3;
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
        {"done", done}, {"next_event", next_event}, {"reply", reply}, {NULL, NULL}};
    bind_class(L, TRANSFER, methods, end_transfer);
    lua_pushcfunction(L, start);
    lua_setfield(L, -2, "start");
}
