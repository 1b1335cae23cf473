/* HTTP headers: from a map to libcurl's list, and from a reply's lines to a map. */
#include "bind.h"

#include <ctype.h>
#include <curl/curl.h>
#include <stdlib.h>

enum { MAP = 1 };

/* Checked before the list is built, so that an error leaks nothing. */
static void check_map(lua_State *L) {
    luaL_checktype(L, MAP, LUA_TTABLE);
    for (lua_pushnil(L); lua_next(L, MAP); lua_pop(L, 1)) {
        if (lua_type(L, -2) != LUA_TSTRING || !lua_isstring(L, -1))
            luaL_error(L, "headers must map names to text");
        if (strpbrk(lua_tostring(L, -2), ":\r\n") || strpbrk(lua_tostring(L, -1), "\r\n"))
            luaL_error(L, "header '%s' holds a line break or a stray colon", lua_tostring(L, -2));
    }
}

static int compare_lines(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* list(map) -> a list that any number of requests can send. It is sorted, so that it is always the same
 * bytes. */
static int make_list(lua_State *L) {
    check_map(L);
    lua_settop(L, MAP);
    lua_pushliteral(L, "Expect:"); /* waiting for a 100 Continue would add to the latency */
    for (lua_pushnil(L); lua_next(L, MAP);) {
        luaL_checkstack(L, 4, "too many headers");
        lua_pushfstring(L, "%s: %s", lua_tostring(L, -2), lua_tostring(L, -1));
        lua_insert(L, -3);
        lua_pop(L, 1);
    }
    size_t count = (size_t)(lua_gettop(L) - MAP);
    struct curl_slist **list = bind_new(L, BIND_HEADER_LIST, sizeof(struct curl_slist *));
    const char **lines = (const char **)buffer_room(bind_scratch(), count * sizeof *lines);
    for (size_t i = 0; i < count; i++)
        lines[i] = lua_tostring(L, MAP + 1 + (int)i);
    qsort(lines, count, sizeof *lines, compare_lines);
    for (size_t i = 0; i < count; i++)
        *list = curl_slist_append(*list, lines[i]);
    return 1;
}

static int free_list(lua_State *L) {
    struct curl_slist **list = luaL_checkudata(L, 1, BIND_HEADER_LIST);
    curl_slist_free_all(*list);
    *list = NULL;
    return 0;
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

/* parse(lines) -> a map by lower-case name */
static int parse(lua_State *L) {
    size_t size;
    const char *line = luaL_checklstring(L, 1, &size), *end = line + size;
    lua_newtable(L);
    for (const char *stop; (stop = memchr(line, '\n', (size_t)(end - line))); line = stop + 1)
        set_header(L, line, stop);
    return 1;
}

void bind_headers(lua_State *L) {
    static const luaL_Reg functions[] = {{"list", make_list}, {"parse", parse}, {NULL, NULL}};
    bind_class(L, BIND_HEADER_LIST, (const luaL_Reg[]){{NULL, NULL}}, free_list);
    luaL_setfuncs(L, functions, 0);
}
