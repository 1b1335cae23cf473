/* The one list of bindings, and the helpers that they share. */
#include "bind.h"

enum { SCRATCH_KEPT = 1024 * 1024 };

int bind_open(lua_State *L) {
    static const struct {
        const char *name;
        void (*add)(lua_State *L);
    } modules[] = {
        {"agent", bind_agent},       {"frame", bind_frame},      {"headers", bind_headers},
        {"http", bind_http},         {"json", bind_json_decode}, {"json", bind_json_encode},
        {"jsonl", bind_jsonl},       {"lines", bind_lines},      {"loop", bind_loop},
        {"lstm", bind_lstm},         {"process", bind_process},  {"retry", bind_retry},
        {"server", bind_server},     {"system", bind_system},    {"tables", bind_tables},
        {"terminal", bind_terminal}, {"text", bind_text},        {"url", bind_url},
        {"watchdog", bind_watchdog}, {"yaml", bind_yaml},        {"sqlite", bind_sqlite},
    };
    lua_newtable(L);
    for (size_t i = 0; i < sizeof modules / sizeof *modules; i++) {
        luaL_getsubtable(L, -1, modules[i].name);
        modules[i].add(L);
        lua_pop(L, 1);
    }
    return 1;
}

buffer *bind_scratch(void) {
    static buffer scratch;
    if (scratch.capacity > SCRATCH_KEPT)
        buffer_free(&scratch);
    scratch.size = 0;
    return &scratch;
}

void bind_class(lua_State *L, const char *name, const luaL_Reg *methods, lua_CFunction end) {
    const luaL_Reg endings[] = {{"close", end}, {"__close", end}, {"__gc", end}, {NULL, NULL}};
    luaL_newmetatable(L, name);
    luaL_setfuncs(L, methods, 0);
    luaL_setfuncs(L, endings, 0);
    lua_pushvalue(L, -1);
    lua_setfield(L, -2, "__index");
    lua_pop(L, 1);
}

void *bind_new(lua_State *L, const char *name, size_t size) {
    void *object = memset(lua_newuserdatauv(L, size, 1), 0, size);
    luaL_setmetatable(L, name);
    return object;
}

const char *bind_string_field(lua_State *L, int index, const char *key) {
    int type = lua_getfield(L, index, key);
    if (type != LUA_TSTRING && type != LUA_TNIL)
        luaL_error(L, "'%s' must be a string, not a %s", key, lua_typename(L, type));
    const char *value = lua_tostring(L, -1);
    lua_pop(L, 1);
    return value;
}

double bind_number_field(lua_State *L, int index, const char *key, double otherwise) {
    int type = lua_getfield(L, index, key);
    if (type != LUA_TNUMBER && type != LUA_TNIL)
        luaL_error(L, "'%s' must be a number, not a %s", key, lua_typename(L, type));
    double value = type == LUA_TNIL ? otherwise : lua_tonumber(L, -1);
    lua_pop(L, 1);
    return value;
}

bool bind_flag_field(lua_State *L, int index, const char *key) {
    lua_getfield(L, index, key);
    bool value = lua_toboolean(L, -1);
    lua_pop(L, 1);
    return value;
}

void bind_set_string(lua_State *L, const char *key, const char *value) {
    lua_pushstring(L, value);
    lua_setfield(L, -2, key);
}

int bind_fail(lua_State *L, const char *message) {
    lua_pushnil(L);
    lua_pushstring(L, message);
    return 2;
}
