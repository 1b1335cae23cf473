/* A Lua state with tevl's modules in it, for fuzzers that are run from the top of the checkout. */
#include "harness.h"

#include "../../core/bind/bind.h"

#include <lualib.h>
#include <stdio.h>
#include <stdlib.h>

static void require_ok(lua_State *L, int status) {
    if (status != LUA_OK) {
        fprintf(stderr, "%s\n", luaL_tolstring(L, -1, NULL));
        abort();
    }
}

static lua_State *with_properties(void) {
    lua_State *L = luaL_newstate();
    luaL_openlibs(L);
    luaL_requiref(L, "tevl.core", bind_open, false);
    bind_set_string(L, "home", ".");
    require_ok(L, luaL_dofile(L, "tests/fuzz/properties.lua"));
    return L;
}

void check_property(const char *name, const uint8_t *data, size_t size) {
    static lua_State *L;
    L = L ? L : with_properties();
    lua_getfield(L, -1, name);
    lua_pushlstring(L, (const char *)data, size);
    require_ok(L, lua_pcall(L, 1, 0, 0));
}
