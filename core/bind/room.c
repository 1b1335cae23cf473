/* Empty tables with room to grow. Lua rebuilds a table each time that it doubles, from a size of one. */
#include "bind.h"

enum { MOST = 1 << 16 };

static int clamped(lua_State *L, int index) {
    lua_Integer count = luaL_checkinteger(L, index);
    return count < 0 ? 0 : count > MOST ? MOST : (int)count;
}

/* list(items) -> {} */
static int list(lua_State *L) {
    lua_createtable(L, clamped(L, 1), 0);
    return 1;
}

/* map(fields) -> {} */
static int map(lua_State *L) {
    lua_createtable(L, 0, clamped(L, 1));
    return 1;
}

void bind_room(lua_State *L) {
    static const luaL_Reg functions[] = {{"list", list}, {"map", map}, {NULL, NULL}};
    luaL_setfuncs(L, functions, 0);
}
