/* Copying, merging and comparing plain data. */
#include "bind.h"

static void descend(lua_State *L, int depth) {
    if (depth > BIND_MAX_DEPTH)
        luaL_error(L, "a table holds itself or nests over %d deep", BIND_MAX_DEPTH);
    luaL_checkstack(L, 6, NULL);
}

static int count_fields(lua_State *L, int table) {
    int count = 0;
    for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1))
        count++;
    return count;
}

/* Stores the key and the value on top of the stack in `table`, and leaves them there. */
static void set_current(lua_State *L, int table) {
    lua_pushvalue(L, -2);
    lua_pushvalue(L, -2);
    lua_rawset(L, table);
}

/* Replaces the table on top of the stack with its copy. */
static void copy_top(lua_State *L, int depth) {
    descend(L, depth);
    int source = lua_gettop(L), target = source + 1;
    int fields = count_fields(L, source), length = (int)lua_rawlen(L, source);
    lua_createtable(L, length <= fields ? length : 0, length <= fields ? fields - length : fields);
    for (lua_pushnil(L); lua_next(L, source); lua_pop(L, 1)) {
        if (lua_istable(L, -1))
            copy_top(L, depth + 1);
        set_current(L, target);
    }
    if (lua_getmetatable(L, source))
        lua_setmetatable(L, target);
    lua_replace(L, source);
}

/* copy(value) -> a copy that shares only metatables */
static int copy(lua_State *L) {
    lua_settop(L, 1);
    if (lua_istable(L, 1))
        copy_top(L, 1);
    return 1;
}

static void set_all(lua_State *L, int target, int source) {
    for (lua_pushnil(L); lua_next(L, source);) {
        lua_pushvalue(L, -2);
        lua_insert(L, -2);
        lua_rawset(L, target);
    }
}

/* merge(table?, ...) -> a new table with the fields of each in turn. It is sized once, where Lua would regrow
 * it. */
static int merge(lua_State *L) {
    int sources = lua_gettop(L), fields = 0;
    for (int i = 1; i <= sources; i++) {
        if (lua_toboolean(L, i)) {
            luaL_checktype(L, i, LUA_TTABLE);
            fields += count_fields(L, i);
        }
    }
    lua_createtable(L, 0, fields);
    for (int i = 1; i <= sources; i++)
        if (lua_istable(L, i))
            set_all(L, sources + 1, i);
    return 1;
}

/* assign(target, source) -> target, with the fields of source */
static int assign(lua_State *L) {
    luaL_checktype(L, 1, LUA_TTABLE);
    luaL_checktype(L, 2, LUA_TTABLE);
    set_all(L, 1, 2);
    lua_settop(L, 1);
    return 1;
}

/* fill(target, source) -> target, with the fields of source that it lacked */
static int fill(lua_State *L) {
    luaL_checktype(L, 1, LUA_TTABLE);
    luaL_checktype(L, 2, LUA_TTABLE);
    lua_settop(L, 2);
    for (lua_pushnil(L); lua_next(L, 2); lua_settop(L, 3)) {
        lua_pushvalue(L, 3);
        if (lua_rawget(L, 1) == LUA_TNIL) {
            lua_pop(L, 1);
            set_current(L, 1);
        }
    }
    lua_settop(L, 1);
    return 1;
}

static bool are_equal(lua_State *L, int a, int b, int depth) {
    if (lua_rawequal(L, a, b))
        return true;
    if (!lua_istable(L, a) || !lua_istable(L, b))
        return false;
    descend(L, depth);
    int top = lua_gettop(L), count = 0;
    for (lua_pushnil(L); lua_next(L, a); lua_pop(L, 2), count++) {
        lua_pushvalue(L, -2);
        lua_rawget(L, b);
        if (!are_equal(L, top + 2, top + 3, depth + 1)) {
            lua_settop(L, top);
            return false;
        }
    }
    return count == count_fields(L, b);
}

/* equal(a, b) -> whether they hold the same data; metatables do not count */
static int equal(lua_State *L) {
    lua_settop(L, 2);
    lua_pushboolean(L, are_equal(L, 1, 2, 1));
    return 1;
}

/* differing(a, b, ignored_key) -> a list of the keys under which they do not hold the same data | nil */
static int differing(lua_State *L) {
    enum { A = 1, B, IGNORED, FOUND, KEY, VALUE, OTHER };
    luaL_checktype(L, A, LUA_TTABLE);
    luaL_checktype(L, B, LUA_TTABLE);
    lua_settop(L, IGNORED);
    lua_pushnil(L);
    lua_Integer count = 0;
    for (int side = A; side <= B; side++) {
        for (lua_pushnil(L); lua_next(L, side); lua_settop(L, KEY)) {
            lua_pushvalue(L, KEY);
            bool shared = lua_rawget(L, A + B - side) != LUA_TNIL;
            if (lua_rawequal(L, KEY, IGNORED) || (shared && (side == B || are_equal(L, VALUE, OTHER, 1))))
                continue;
            if (count == 0) {
                lua_createtable(L, 1, 0);
                lua_replace(L, FOUND);
            }
            lua_pushvalue(L, KEY);
            lua_rawseti(L, FOUND, ++count);
        }
    }
    return 1;
}

void bind_tables(lua_State *L) {
    static const luaL_Reg functions[] = {{"copy", copy}, {"merge", merge}, {"assign", assign},
                                         {"fill", fill}, {"equal", equal}, {"differing", differing},
                                         {NULL, NULL}};
    luaL_setfuncs(L, functions, 0);
}
