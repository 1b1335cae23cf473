/*
 * The JSON encoder. The same value always gives the same bytes. A metatable's `__json` field may say more:
 * "array", "raw" (element 1 is encoded text), or a table that ranks the keys that come first.
 */
#include "../json.h"
#include "bind.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { FEW_MEMBERS = 64, MEMBERS_A_CHECK = 16 };

typedef struct {
    const char *key;
    size_t key_size;
    uint64_t order; /* its rank if it has one, else a higher number that sorts as the key's first bytes do */
    int value;      /* its place on the Lua stack */
} member;

typedef struct {
    lua_State *L;
    buffer *out;
    int indent, depth;
    int form_key; /* where "__json" is on the stack */
} encoder;

/* The members of every object that is being written, innermost last. */
static buffer members;

static void encode_value(encoder *e, int index);

static void new_line(const encoder *e) {
    if (e->indent == 0)
        return;
    buffer_append_byte(e->out, '\n');
    for (int i = 0; i < e->indent * e->depth; i++)
        buffer_append_byte(e->out, ' ');
}

static void start_item(const encoder *e, bool first) {
    if (!first)
        buffer_append_byte(e->out, ',');
    new_line(e);
}

static void close_bracket(encoder *e, char bracket, bool empty) {
    e->depth--;
    if (!empty)
        new_line(e);
    buffer_append_byte(e->out, bracket);
}

static void encode_array(encoder *e, int table) {
    lua_State *L = e->L;
    lua_Integer length = (lua_Integer)lua_rawlen(L, table), count = 0;
    for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1))
        count++;
    if (count != length)
        luaL_error(L, "cannot write as JSON a list that has holes or named fields");
    buffer_append_byte(e->out, '[');
    for (lua_Integer i = 1; i <= length; i++) {
        start_item(e, i == 1);
        lua_rawgeti(L, table, i);
        encode_value(e, lua_gettop(L));
        lua_pop(L, 1);
    }
    close_bracket(e, ']', length == 0);
}

static int compare_members(const void *left, const void *right) {
    const member *a = left, *b = right;
    if (a->order != b->order)
        return a->order < b->order ? -1 : 1;
    int order = memcmp(a->key, b->key, a->key_size < b->key_size ? a->key_size : b->key_size);
    return order ? order : (a->key_size > b->key_size) - (a->key_size < b->key_size);
}

/* Nearly every object is small, and there insertion beats qsort's set-up. */
static void sort_members(member *list, size_t count) {
    if (count > FEW_MEMBERS) {
        qsort(list, count, sizeof *list, compare_members);
        return;
    }
    for (size_t i = 1; i < count; i++) {
        member moving = list[i];
        size_t place = i;
        for (; place > 0 && compare_members(&moving, &list[place - 1]) < 0; place--)
            list[place] = list[place - 1];
        list[place] = moving;
    }
}

/* `key` and `ranks` are places on the stack, the latter 0 for none. */
static uint64_t order_of(lua_State *L, int key, int ranks, const member *m) {
    if (ranks) {
        lua_pushvalue(L, key);
        lua_Integer rank = lua_rawget(L, ranks) == LUA_TNUMBER ? lua_tointeger(L, -1) : -1;
        lua_pop(L, 1);
        if (rank >= 0)
            return (uint64_t)rank;
    }
    uint64_t order = 1ULL << 63;
    for (size_t i = 0; i < m->key_size && i < 4; i++)
        order |= (uint64_t)(unsigned char)m->key[i] << (24 - 8 * i);
    return order;
}

/* Leaves every key and value on the stack, and a member for each in `members`. */
static void gather_members(lua_State *L, int table, int ranks) {
    int key = lua_gettop(L) + 1;
    lua_pushnil(L);
    for (int count = 0; lua_next(L, table); count++, key += 2) {
        if (count % MEMBERS_A_CHECK == 0)
            luaL_checkstack(L, 2 * MEMBERS_A_CHECK + 8, "object too large for JSON");
        lua_pushvalue(L, key); /* for lua_next, before a number turns into a string */
        member m = {.value = key + 1};
        m.key = lua_tolstring(L, key, &m.key_size);
        if (!m.key)
            luaL_error(L, "cannot write as JSON a key that is a %s", luaL_typename(L, key));
        m.order = order_of(L, key + 2, ranks, &m);
        buffer_append(&members, &m, sizeof m);
    }
}

static void encode_object(encoder *e, int table, int ranks) {
    size_t base = members.size;
    gather_members(e->L, table, ranks);
    size_t count = (members.size - base) / sizeof(member);
    if (count > 1)
        sort_members((member *)(members.data + base), count);
    buffer_append_byte(e->out, '{');
    for (size_t i = 0; i < count; i++) {
        member m = ((member *)(members.data + base))[i];
        start_item(e, i == 0);
        json_append_string(e->out, m.key, m.key_size);
        buffer_append_byte(e->out, ':');
        if (e->indent)
            buffer_append_byte(e->out, ' ');
        encode_value(e, m.value);
    }
    close_bracket(e, '}', count == 0);
    members.size = base;
}

static void encode_table(encoder *e, int table) {
    lua_State *L = e->L;
    int top = lua_gettop(L), form = LUA_TNIL;
    luaL_checkstack(L, 8, "value too large for JSON");
    if (lua_getmetatable(L, table)) {
        lua_pushvalue(L, e->form_key);
        form = lua_rawget(L, -2);
    }
    if (form == LUA_TSTRING && strcmp(lua_tostring(L, -1), "raw") == 0) {
        size_t size;
        lua_rawgeti(L, table, 1);
        const char *text = luaL_checklstring(L, -1, &size);
        buffer_append(e->out, text, size);
    } else if (++e->depth > BIND_MAX_DEPTH) {
        luaL_error(L, "cannot write as JSON a table that holds itself or nests over %d deep", BIND_MAX_DEPTH);
    } else if (form == LUA_TSTRING || lua_rawlen(L, table) > 0) {
        encode_array(e, table);
    } else {
        encode_object(e, table, form == LUA_TTABLE ? top + 2 : 0);
    }
    lua_settop(L, top);
}

static void append_integer(buffer *out, lua_Integer value) {
    char digits[24], *end = digits + sizeof digits, *at = end;
    lua_Unsigned rest = value < 0 ? 0 - (lua_Unsigned)value : (lua_Unsigned)value;
    do
        *--at = (char)('0' + rest % 10);
    while ((rest /= 10) > 0);
    if (value < 0)
        *--at = '-';
    buffer_append(out, at, (size_t)(end - at));
}

static void encode_value(encoder *e, int index) {
    lua_State *L = e->L;
    int type = lua_type(L, index);
    if (type == LUA_TSTRING) {
        size_t size;
        const char *text = lua_tolstring(L, index, &size);
        json_append_string(e->out, text, size);
    } else if (type == LUA_TTABLE) {
        encode_table(e, index);
    } else if (type == LUA_TNUMBER && lua_isinteger(L, index)) {
        append_integer(e->out, lua_tointeger(L, index));
    } else if (type == LUA_TNUMBER) {
        json_append_float(e->out, lua_tonumber(L, index));
    } else if (type == LUA_TBOOLEAN) {
        buffer_append_string(e->out, lua_toboolean(L, index) ? "true" : "false");
    } else if (type == LUA_TNIL || (type == LUA_TLIGHTUSERDATA && !lua_touserdata(L, index))) {
        buffer_append_string(e->out, "null");
    } else {
        luaL_error(L, "cannot write a %s as JSON", lua_typename(L, type));
    }
}

buffer *bind_encode(lua_State *L, int index, int indent) {
    luaL_checkany(L, index);
    lua_pushliteral(L, "__json");
    encoder e = {.L = L, .out = bind_scratch(), .indent = indent, .form_key = lua_gettop(L)};
    members.size = 0;
    encode_value(&e, index);
    lua_pop(L, 1);
    return e.out;
}

/* encode(value, {indent}?) -> text */
static int encode(lua_State *L) {
    int indent = lua_istable(L, 2) ? (int)bind_number_field(L, 2, "indent", 0) : 0;
    const buffer *out = bind_encode(L, 1, indent);
    lua_pushlstring(L, out->data, out->size);
    return 1;
}

/* hash(value) -> FNV-1a of its encoding, in hex. It tells versions apart; it is no defence against forgery.
 */
static int hash(lua_State *L) {
    const buffer *out = bind_encode(L, 1, 0);
    uint64_t state = 0xCBF29CE484222325U;
    for (size_t i = 0; i < out->size; i++)
        state = (state ^ (unsigned char)out->data[i]) * 0x100000001B3U;
    char hex[17];
    snprintf(hex, sizeof hex, "%016" PRIx64, state);
    lua_pushstring(L, hex);
    return 1;
}

/* keys(object) -> its keys, in the order in which they are written */
static int keys(lua_State *L) {
    luaL_checktype(L, 1, LUA_TTABLE);
    lua_settop(L, 1);
    int ranks = luaL_getmetafield(L, 1, "__json") == LUA_TTABLE ? 2 : 0, base = lua_gettop(L);
    /* Naming a key may run Lua code, which may encode, so `members` is filled only afterwards. */
    for (lua_pushnil(L); lua_next(L, 1);) {
        luaL_checkstack(L, 8, "too many keys");
        lua_pop(L, 1);
        luaL_tolstring(L, -1, NULL);
        lua_pushvalue(L, -2);
    }
    int count = (lua_gettop(L) - base) / 2;
    lua_createtable(L, count, 0);
    members.size = 0;
    for (int key = base + 1; key < base + 2 * count; key += 2) {
        member m = {.value = key};
        m.key = lua_tolstring(L, key + 1, &m.key_size);
        m.order = order_of(L, key, ranks, &m);
        buffer_append(&members, &m, sizeof m);
    }
    member *sorted = (member *)members.data;
    sort_members(sorted, (size_t)count);
    for (int i = 0; i < count; i++) {
        lua_pushvalue(L, sorted[i].value);
        lua_rawseti(L, -2, i + 1);
    }
    return 1;
}

/* Whether the table in argument 1 has a first item, or is marked as a list. */
static bool is_list(lua_State *L) {
    if (lua_geti(L, 1, 1) != LUA_TNIL)
        return true;
    return luaL_getmetafield(L, 1, "__json") == LUA_TSTRING && strcmp(lua_tostring(L, -1), "array") == 0;
}

/* is_array(value) -> boolean */
static int is_array(lua_State *L) {
    lua_pushboolean(L, lua_istable(L, 1) && is_list(L));
    return 1;
}

/* is_object(value) -> boolean */
static int is_object(lua_State *L) {
    lua_pushboolean(L, lua_istable(L, 1) && !is_list(L));
    return 1;
}

void bind_json_encode(lua_State *L) {
    static const luaL_Reg functions[] = {{"encode", encode},     {"hash", hash},           {"keys", keys},
                                         {"is_array", is_array}, {"is_object", is_object}, {NULL, NULL}};
    luaL_setfuncs(L, functions, 0);
}
