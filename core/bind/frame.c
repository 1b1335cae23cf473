/* A tail call to a Lua function drops the caller's frame, and with it the line that an error should name. */
#include "bind.h"

static int return_all(lua_State *L, int status, lua_KContext context) {
    (void)status;
    (void)context;
    return lua_gettop(L);
}

static int call_framed(lua_State *L) {
    lua_pushvalue(L, lua_upvalueindex(1));
    lua_insert(L, 1);
    lua_callk(L, lua_gettop(L) - 1, LUA_MULTRET, 0, return_all);
    return lua_gettop(L);
}

/* keep(fn) -> a C function that does the same, and so keeps its caller's frame */
static int keep(lua_State *L) {
    luaL_checktype(L, 1, LUA_TFUNCTION);
    lua_settop(L, 1);
    lua_pushcclosure(L, call_framed, 1);
    return 1;
}

void bind_frame(lua_State *L) {
    lua_pushcfunction(L, keep);
    lua_setfield(L, -2, "keep");
}
