/* The HTTP server, as base/server.lua sees it. */
#include "../server.h"
#include "bind.h"

#define SERVER "tevl.server"

/* start(ticket, body_limit, connection_limit) -> server, url */
static int start(lua_State *L) {
    server_options options = {.ticket = luaL_checkinteger(L, 1),
                              .body_limit = (size_t)luaL_checkinteger(L, 2),
                              .connection_limit = (unsigned)luaL_checkinteger(L, 3)};
    server **box = bind_new(L, SERVER, sizeof(server *));
    int error;
    *box = server_start(&options, &error);
    if (!*box)
        return bind_fail(L, uv_strerror(error));
    lua_pushstring(L, server_url(*box));
    return 2;
}

static server *self(lua_State *L) {
    server **box = luaL_checkudata(L, 1, SERVER);
    luaL_argcheck(L, *box, 1, "the server is closed");
    return *box;
}

/* server:take() -> id, method, path, header lines, body | nil */
static int take(lua_State *L) {
    const server_request *request = server_take(self(L));
    if (!request)
        return 0;
    lua_pushinteger(L, request->id);
    lua_pushstring(L, request->method);
    lua_pushstring(L, request->path);
    lua_pushlstring(L, buffer_bytes(&request->headers), request->headers.size);
    lua_pushlstring(L, buffer_bytes(&request->body), request->body.size);
    return 5;
}

/* server:respond(id, status, content_type?, body?) */
static int respond(lua_State *L) {
    size_t size;
    const char *body = luaL_optlstring(L, 5, "", &size);
    bool waiting = server_respond(self(L), luaL_checkinteger(L, 2), (unsigned)luaL_checkinteger(L, 3),
                                  luaL_optstring(L, 4, NULL), body, size);
    luaL_argcheck(L, waiting, 2, "no such request is waiting");
    return 0;
}

static int end_server(lua_State *L) {
    server **box = luaL_checkudata(L, 1, SERVER);
    if (*box)
        server_end(*box);
    *box = NULL;
    return 0;
}

void bind_server(lua_State *L) {
    static const luaL_Reg methods[] = {{"take", take}, {"respond", respond}, {NULL, NULL}};
    bind_class(L, SERVER, methods, end_server);
    lua_pushcfunction(L, start);
    lua_setfield(L, -2, "start");
}
