/* Reading and replacing single members of a JSON object, while the others stay text. */
#include "../outline.h"
#include "bind.h"

#define CLASS "tevl.outline"

enum { FIELDS_READ = 32 }; /* room for as many as are usually read, so that the table need not regrow */

/* Its user value is the text, from which the members lend. */
typedef struct {
    size_t count;
    outline_member members[];
} outline;

/* read(text) -> outline | nil */
static int read_outline(lua_State *L) {
    static buffer members;
    size_t size;
    const char *text = luaL_checklstring(L, 1, &size);
    members.size = 0;
    if (!outline_read(text, size, &members))
        return 0;
    outline *o = lua_newuserdatauv(L, sizeof *o + members.size, 1);
    o->count = members.size / sizeof *o->members;
    memcpy(o->members, buffer_bytes(&members), members.size);
    luaL_setmetatable(L, CLASS);
    lua_pushvalue(L, 1);
    lua_setiuservalue(L, -2, 1);
    return 1;
}

/* The member whose key is at `index`, or NULL. */
static const outline_member *member_at(lua_State *L, const outline *o, int index) {
    if (lua_type(L, index) != LUA_TSTRING)
        return NULL;
    size_t size;
    bool found;
    const char *key = lua_tolstring(L, index, &size);
    size_t place = outline_find(o->members, o->count, key, size, &found);
    return found ? &o->members[place] : NULL;
}

/* Stack: the table, the key. Upvalues: the outline, the decoder. */
static int index_fields(lua_State *L) {
    const outline_member *member = member_at(L, lua_touserdata(L, lua_upvalueindex(1)), 2);
    if (!member || *outline_value(member) == 'n')
        return 0;
    luaL_checktype(L, 1, LUA_TTABLE);
    const char *value = outline_value(member);
    size_t size = (size_t)(member->end - value);
    if (*value == 't' || *value == 'f') {
        lua_pushboolean(L, *value == 't');
    } else if (*value == '"' && !memchr(value, '\\', size)) {
        lua_pushlstring(L, value + 1, size - 2);
    } else if (*value == '"' || *value == '{' || *value == '[') {
        lua_pushvalue(L, lua_upvalueindex(2));
        lua_pushlstring(L, value, size);
        lua_pushvalue(L, 2);
        lua_call(L, 2, 1);
    } else {
        lua_stringtonumber(L, lua_pushlstring(L, value, size));
    }
    lua_pushvalue(L, 2);
    lua_pushvalue(L, -2);
    lua_rawset(L, 1);
    return 1;
}

/*
 * outline:fields(decode) -> a table that gains each member when it is first read, but for those that are
 * null. decode(text, key) is called for lists, objects and strings with escapes. Its metatable holds the
 * `outline`.
 */
static int fields(lua_State *L) {
    luaL_checkudata(L, 1, CLASS);
    lua_settop(L, 2);
    lua_createtable(L, 0, FIELDS_READ);
    lua_createtable(L, 0, 2);
    lua_pushvalue(L, 1);
    lua_setfield(L, -2, "outline");
    lua_pushvalue(L, 1);
    lua_pushvalue(L, 2);
    lua_pushcclosure(L, index_fields, 2);
    lua_setfield(L, -2, "__index");
    lua_setmetatable(L, -2);
    return 1;
}

/* outline:is_table(key) -> whether that member is a list or an object, and whether it is a list with items */
static int is_table(lua_State *L) {
    const outline_member *member = member_at(L, luaL_checkudata(L, 1, CLASS), 2);
    const char *value = member ? outline_value(member) : "";
    lua_pushboolean(L, *value == '{' || *value == '[');
    lua_pushboolean(L, *value == '[' && value[1] != ']');
    return 2;
}

/* outline:text() -> what it was read from */
static int text_of(lua_State *L) {
    luaL_checkudata(L, 1, CLASS);
    lua_getiuservalue(L, 1, 1);
    return 1;
}

/* Appends the members from `first` up to `limit`, each with a comma after it. */
static void append_members(buffer *out, const outline *o, size_t first, size_t limit) {
    if (first < limit) {
        const char *start = o->members[first].key - 1;
        buffer_append(out, start, (size_t)(o->members[limit - 1].end - start));
        buffer_append_byte(out, ',');
    }
}

/* outline:merge(other) -> the text of an object with the members of both; the other's win */
static int merge(lua_State *L) {
    const outline *o = luaL_checkudata(L, 1, CLASS), *other = luaL_checkudata(L, 2, CLASS);
    buffer *out = bind_scratch();
    buffer_append_byte(out, '{');
    size_t copied = 0;
    for (size_t i = 0; i < other->count; i++) {
        bool found;
        size_t place =
            outline_find(o->members, o->count, other->members[i].key, other->members[i].key_size, &found);
        append_members(out, o, copied, place);
        append_members(out, other, i, i + 1);
        copied = place + found;
    }
    append_members(out, o, copied, o->count);
    out->size -= out->size > 1; /* the last comma */
    buffer_append_byte(out, '}');
    lua_pushlstring(L, out->data, out->size);
    return 1;
}

void bind_outline(lua_State *L) {
    static const luaL_Reg methods[] = {
        {"fields", fields}, {"is_table", is_table}, {"text", text_of}, {"merge", merge}, {NULL, NULL}};
    luaL_newmetatable(L, CLASS);
    luaL_newlib(L, methods);
    lua_setfield(L, -2, "__index");
    lua_pop(L, 1);
    lua_pushcfunction(L, read_outline);
    lua_setfield(L, -2, "read");
}
