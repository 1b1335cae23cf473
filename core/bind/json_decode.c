/* JSON decoding: screens the text, has lua-cjson parse it, and restores what that would lose. */
#include "../json.h"
#include "bind.h"

#include <math.h>

#define CJSON_DECODE lua_upvalueindex(1)
#define ARRAY_METATABLE lua_upvalueindex(2)

enum { TEXT = 1 };

static bool restore(lua_State *L);

static void restore_array(lua_State *L) {
    lua_pushvalue(L, ARRAY_METATABLE);
    lua_setmetatable(L, -2);
    lua_Integer length = (lua_Integer)lua_rawlen(L, -1);
    for (lua_Integer i = 1; i <= length; i++) {
        lua_rawgeti(L, -1, i);
        if (restore(L))
            lua_rawseti(L, -2, i);
        else
            lua_pop(L, 1);
    }
}

static void restore_object(lua_State *L) {
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
        if (restore(L)) {
            lua_pushvalue(L, -2);
            lua_pushvalue(L, -2);
            lua_rawset(L, -5);
        }
    }
}

/* Restores the value on top of the stack, and returns true if it put another in its place. */
static bool restore(lua_State *L) {
    int type = lua_type(L, -1);
    if (type == LUA_TTABLE) {
        luaL_checkstack(L, 6, NULL);
        if (lua_rawlen(L, -1) > 0)
            restore_array(L);
        else
            restore_object(L);
        return false;
    }
    if (type == LUA_TNUMBER) {
        /* Screening left only short integers bare. */
        lua_pushinteger(L, lua_tointeger(L, -1));
    } else if (type != LUA_TSTRING || *lua_tostring(L, -1) != JSON_MARK) {
        return false;
    } else if (lua_stringtonumber(L, lua_tostring(L, -1) + 1) == 0) {
        lua_pushnil(L); /* the filler of an empty array */
    } else if (!isfinite(lua_tonumber(L, -1))) {
        luaL_error(L, "number out of range");
    }
    lua_replace(L, -2);
    return true;
}

/* Stack: the screened text. */
static int parse(lua_State *L) {
    lua_pushvalue(L, CJSON_DECODE);
    lua_insert(L, 1);
    lua_call(L, 1, 1);
    restore(L);
    return 1;
}

/* The message is on top. Positions in rewritten text are off, so prefer what the real text gives. */
static int refuse(lua_State *L, json_screening screening) {
    if (screening.rewritten && !screening.mended) {
        lua_pushvalue(L, CJSON_DECODE);
        lua_pushvalue(L, TEXT);
        if (lua_pcall(L, 1, 1, 0) == LUA_OK)
            lua_pop(L, 1);
    }
    return bind_fail(L, lua_tostring(L, -1));
}

/* decode(text) -> value | nil, problem. When broken Unicode was replaced: value, nil, true. */
static int decode(lua_State *L) {
    size_t size;
    const char *text = luaL_checklstring(L, TEXT, &size);
    buffer *screened = bind_scratch();
    json_screening screening = json_screen(text, size, screened);
    if (screening.problem)
        return bind_fail(L, lua_pushfstring(L, "%s at character %I", screening.problem,
                                            (lua_Integer)screening.offset + 1));

    lua_pushvalue(L, lua_upvalueindex(3));
    if (screening.rewritten)
        lua_pushlstring(L, screened->data, screened->size);
    else
        lua_pushvalue(L, TEXT);
    if (lua_pcall(L, 1, 1, 0) != LUA_OK)
        return refuse(L, screening);
    if (!screening.mended)
        return 1;
    lua_pushnil(L);
    lua_pushboolean(L, true);
    return 3;
}

/* decoder(cjson.decode, array_metatable) -> decode */
static int decoder(lua_State *L) {
    lua_settop(L, 2);
    lua_pushvalue(L, 1);
    lua_pushvalue(L, 2);
    lua_pushcclosure(L, parse, 2);
    lua_pushcclosure(L, decode, 3);
    return 1;
}

/* Stack: the text, the set. */
static bool is_in_set(const char *key, size_t size, void *L) {
    lua_pushlstring(L, key, size);
    bool found = lua_rawget(L, 2) != LUA_TNIL;
    lua_pop(L, 1);
    return found;
}

/* omit(text, set_of_keys) -> text */
static int omit(lua_State *L) {
    size_t size;
    const char *text = luaL_checklstring(L, TEXT, &size);
    luaL_checktype(L, 2, LUA_TTABLE);
    buffer *kept = bind_scratch();
    json_omit(text, size, is_in_set, L, kept);
    lua_pushlstring(L, buffer_bytes(kept), kept->size);
    return 1;
}

void bind_json_decode(lua_State *L) {
    lua_pushcfunction(L, omit);
    lua_setfield(L, -2, "omit");
    lua_pushcfunction(L, decoder);
    lua_setfield(L, -2, "decoder");
    lua_pushinteger(L, BIND_MAX_DEPTH);
    lua_setfield(L, -2, "max_depth");
}
