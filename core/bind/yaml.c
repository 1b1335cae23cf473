/*
 * YAML from libyaml's events, with YAML 1.2 core typing. Each collection gets a metatable: `line`, `lines`
 * (by key or index), and `__json` as the encoder reads it. Keys are always text. Where a value may say less
 * than its author wrote, `written` (by key or index) has the source: of a number that prints otherwise, of a
 * plain scalar with the comment after it, and of a key with no colon. A collection has `written` just if
 * there is such a value in it at some depth.
 */
#include "bind.h"

#include <math.h>
#include <yaml.h>

#define READER "tevl.yaml"
#define DIGITS "0123456789"

/* WRITTEN is the source of the node that was read last, if it is to be kept, or else nil. */
enum { TEXT = 1, NODE_LIMIT, SELF, ANCHORS, ANCHOR_SIZES, ANCHORS_WRITTEN, WRITTEN };

/* An alias repeats its anchor's text too, so long scalars count for more than one node. */
enum { BYTES_PER_NODE = 64 };

/* Few collections are larger, and growing a table to this size would rebuild it three times. */
enum { USUAL_SIZE = 4 };

typedef struct {
    yaml_parser_t parser;
    yaml_event_t event;
    lua_Integer nodes; /* so far, with aliases counted at their full size */
    int depth;
    const char *cursor; /* into the text, since libyaml's marks count characters and not bytes */
    size_t cursor_index;
} reader;

static void read_node(lua_State *L, reader *r);

static lua_Integer line_of(const reader *r) {
    return (lua_Integer)r->event.start_mark.line + 1;
}

/* Raises {line, message}. */
static void refuse(lua_State *L, lua_Integer line, const char *message) {
    lua_createtable(L, 0, 2);
    bind_set_string(L, "message", message);
    lua_pushinteger(L, line);
    lua_setfield(L, -2, "line");
    lua_error(L);
}

static yaml_event_type_t advance(lua_State *L, reader *r) {
    yaml_event_delete(&r->event);
    yaml_parser_t *p = &r->parser;
    if (yaml_parser_parse(p, &r->event))
        return r->event.type;
    lua_Integer line = (lua_Integer)p->problem_mark.line + 1;
    if (p->error == YAML_READER_ERROR) {
        const char *text = lua_tostring(L, TEXT);
        for (size_t i = 0; i < p->problem_offset; i++)
            line += text[i] == '\n';
    }
    const char *problem = p->problem ? p->problem : "out of memory";
    if (p->context)
        problem = lua_pushfstring(L, "%s, %s from line %I", problem, p->context,
                                  (lua_Integer)p->context_mark.line + 1);
    refuse(L, line, problem);
    return YAML_NO_EVENT;
}

static void count_nodes(lua_State *L, reader *r, lua_Integer count) {
    r->nodes += count;
    if (r->nodes > lua_tointeger(L, NODE_LIMIT))
        refuse(L, line_of(r),
               lua_pushfstring(L, "over the limit of %I values, with aliases expanded",
                               lua_tointeger(L, NODE_LIMIT)));
}

static bool is_one_of(const char *text, const char *a, const char *b, const char *c) {
    return strcmp(text, a) == 0 || strcmp(text, b) == 0 || strcmp(text, c) == 0;
}

static bool is_all(const char *text, const char *characters) {
    return *text && text[strspn(text, characters)] == '\0';
}

static bool push_number(lua_State *L, const char *text) {
    const char *unsigned_part = text + (*text == '-' || *text == '+');
    if (is_one_of(unsigned_part, ".inf", ".Inf", ".INF"))
        lua_pushnumber(L, *text == '-' ? -HUGE_VAL : HUGE_VAL);
    else if (is_one_of(text, ".nan", ".NaN", ".NAN"))
        lua_pushnumber(L, NAN);
    else if (strncmp(text, "0o", 2) == 0 && is_all(text + 2, "01234567"))
        lua_pushinteger(L, strtoll(text + 2, NULL, 8));
    else if (strncmp(text, "0x", 2) == 0 ? is_all(text + 2, DIGITS "abcdefABCDEF")
                                         : is_all(text, DIGITS "+-.eE"))
        return lua_stringtonumber(L, text) > 0;
    else
        return false;
    return true;
}

static bool push_typed(lua_State *L, const char *text) {
    if (*text == '\0' || strcmp(text, "~") == 0 || is_one_of(text, "null", "Null", "NULL"))
        lua_pushlightuserdata(L, NULL);
    else if (is_one_of(text, "true", "True", "TRUE"))
        lua_pushboolean(L, true);
    else if (is_one_of(text, "false", "False", "FALSE"))
        lua_pushboolean(L, false);
    else
        return push_number(L, text);
    return true;
}

/* The text after the current event. */
static const char *text_after(reader *r) {
    for (; r->cursor_index < r->event.end_mark.index && *r->cursor; r->cursor_index++)
        while ((*++r->cursor & 0xC0) == 0x80)
            continue;
    return r->cursor;
}

/* Sets WRITTEN for the plain scalar on top of the stack. */
static void note_written(lua_State *L, reader *r) {
    const char *text = (const char *)r->event.data.scalar.value, *after = text_after(r);
    size_t comment_size = after[strspn(after, " \t")] == '#' ? strcspn(after, "\r\n") : 0;
    bool prints_otherwise = false;
    if (lua_type(L, -1) == LUA_TNUMBER) {
        prints_otherwise = strcmp(text, luaL_tolstring(L, -1, NULL)) != 0;
        lua_pop(L, 1);
    }
    if (prints_otherwise || comment_size > 0) {
        lua_pushstring(L, text);
        lua_pushlstring(L, after, comment_size);
        lua_concat(L, 2);
        lua_replace(L, WRITTEN);
    }
}

/* Whether the value on top of the stack is a collection with `written`. */
static bool holds_written(lua_State *L) {
    bool found = lua_istable(L, -1) && luaL_getmetafield(L, -1, "written") != LUA_TNIL;
    lua_pop(L, found);
    return found;
}

/* Pops a key, and moves WRITTEN under it in the `written` of the collection at `table`. */
static void store_written(lua_State *L, int table, bool is_deeper) {
    lua_getmetatable(L, table);
    if (is_deeper || !lua_isnil(L, WRITTEN))
        luaL_getsubtable(L, -1, "written");
    else
        lua_getfield(L, -1, "written"); /* a key may replace one that was merged */
    if (lua_istable(L, -1)) {
        lua_pushvalue(L, -3);
        lua_pushvalue(L, WRITTEN);
        lua_rawset(L, -3);
    }
    lua_pushnil(L);
    lua_replace(L, WRITTEN);
    lua_pop(L, 3);
}

static void read_scalar(lua_State *L, reader *r, bool is_key) {
    const char *text = (const char *)r->event.data.scalar.value,
               *tag = (const char *)r->event.data.scalar.tag;
    count_nodes(L, r, (lua_Integer)(r->event.data.scalar.length / BYTES_PER_NODE));
    bool typed = r->event.data.scalar.style == YAML_PLAIN_SCALAR_STYLE;
    if (tag) {
        typed =
            is_one_of(tag, YAML_INT_TAG, YAML_FLOAT_TAG, YAML_BOOL_TAG) || strcmp(tag, YAML_NULL_TAG) == 0;
        if (!typed && !is_one_of(tag, YAML_STR_TAG, YAML_TIMESTAMP_TAG, "!"))
            refuse(L, line_of(r),
                   lua_pushfstring(L, "unknown tag '%s' (quote text that starts with !)", tag));
    }
    if (is_key || !typed || !push_typed(L, text))
        lua_pushlstring(L, text, r->event.data.scalar.length);
    if (!is_key && r->event.data.scalar.plain_implicit)
        note_written(L, r);
}

/* Pushes the collection, its `lines` and its metatable. */
static void open_collection(lua_State *L, const reader *r, int items, int keys) {
    lua_createtable(L, items, keys);
    lua_createtable(L, items, keys);
    lua_createtable(L, 0, 3);
    lua_pushvalue(L, -2);
    lua_setfield(L, -2, "lines");
    lua_pushinteger(L, line_of(r));
    lua_setfield(L, -2, "line");
    lua_pushvalue(L, -1);
    lua_setmetatable(L, -4);
}

static void read_sequence(lua_State *L, reader *r) {
    open_collection(L, r, USUAL_SIZE, 0);
    bind_set_string(L, "__json", "array");
    lua_pop(L, 1);
    for (lua_Integer i = 1; advance(L, r) != YAML_SEQUENCE_END_EVENT; i++) {
        lua_pushinteger(L, line_of(r));
        lua_rawseti(L, -2, i);
        read_node(L, r);
        bool is_deeper = holds_written(L);
        lua_rawseti(L, -3, i);
        lua_pushinteger(L, i);
        store_written(L, lua_gettop(L) - 2, is_deeper);
    }
    lua_pop(L, 1);
}

typedef struct {
    int table, lines, ranks; /* places on the stack */
    lua_Integer count;
} mapping;

/* Pops a key and a value. */
static void add_member(lua_State *L, mapping *m, lua_Integer line, lua_Integer rank) {
    bool is_deeper = holds_written(L);
    lua_pushvalue(L, -2);
    store_written(L, m->table, is_deeper);
    lua_pushvalue(L, -2);
    lua_pushinteger(L, line);
    lua_rawset(L, m->lines);
    if (rank > 0) {
        lua_pushvalue(L, -2);
        lua_pushinteger(L, rank);
        lua_rawset(L, m->ranks);
    }
    lua_rawset(L, m->table);
}

/* The value under the key at `index`, as an integer; 0 when there is none. */
static lua_Integer look_up(lua_State *L, int table, int index) {
    lua_pushvalue(L, index);
    lua_rawget(L, table);
    lua_Integer found = lua_tointeger(L, -1);
    lua_pop(L, 1);
    return found;
}

/* Pops a map, or a list of maps, and adds the keys that `m` lacks. They get no rank, so its own may follow.
 */
static void merge(lua_State *L, mapping *m, lua_Integer line, bool may_be_list) {
    int form = lua_istable(L, -1) ? luaL_getmetafield(L, -1, "__json") : LUA_TNIL;
    if (form != LUA_TTABLE && !(form == LUA_TSTRING && may_be_list))
        refuse(L, line, "'<<' merges a map or a list of maps");
    lua_pop(L, 1);
    if (form == LUA_TSTRING) {
        for (lua_Integer i = 1; lua_rawgeti(L, -1, i) != LUA_TNIL; i++)
            merge(L, m, line, false);
        lua_pop(L, 2);
        return;
    }
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
        if (look_up(L, m->lines, -2) == 0) {
            if (luaL_getmetafield(L, -3, "written") != LUA_TNIL) {
                lua_pushvalue(L, -3);
                lua_rawget(L, -2);
                lua_replace(L, WRITTEN);
                lua_pop(L, 1);
            }
            lua_pushvalue(L, -2);
            lua_pushvalue(L, -2);
            add_member(L, m, line, 0);
        }
    }
    lua_pop(L, 1);
}

static void read_mapping(lua_State *L, reader *r) {
    open_collection(L, r, 0, USUAL_SIZE);
    lua_createtable(L, 0, USUAL_SIZE);
    lua_pushvalue(L, -1);
    lua_setfield(L, -3, "__json");
    mapping m = {.table = lua_gettop(L) - 3, .lines = lua_gettop(L) - 2, .ranks = lua_gettop(L)};
    while (advance(L, r) != YAML_MAPPING_END_EVENT) {
        lua_Integer line = line_of(r);
        if (r->event.type != YAML_SCALAR_EVENT)
            refuse(L, line, "a key must be plain text (quote a value that starts with { or [)");
        read_scalar(L, r, true);
        const char *key = lua_tostring(L, -1);
        bool merges = r->event.data.scalar.plain_implicit && strcmp(key, "<<") == 0;
        if (look_up(L, m.ranks, -1) > 0)
            refuse(
                L, line,
                lua_pushfstring(L, "key '%s' is repeated (first on line %I)", key, look_up(L, m.lines, -1)));
        const char *after = text_after(r);
        bool has_colon = after[strspn(after, " \t\r\n")] == ':';
        advance(L, r);
        read_node(L, r);
        if (!has_colon && m.count > 0 && lua_islightuserdata(L, -1))
            lua_copy(L, -2, WRITTEN);
        if (merges) {
            merge(L, &m, line, true);
            lua_pop(L, 1);
        } else {
            add_member(L, &m, line, ++m.count);
        }
    }
    lua_settop(L, m.table);
}

static void read_alias(lua_State *L, reader *r) {
    const char *name = (const char *)r->event.data.alias.anchor;
    if (lua_getfield(L, ANCHORS, name) == LUA_TNIL)
        refuse(L, line_of(r), lua_pushfstring(L, "alias '*%s' has no finished anchor before it", name));
    lua_getfield(L, ANCHOR_SIZES, name);
    count_nodes(L, r, lua_tointeger(L, -1));
    lua_pop(L, 1);
    lua_getfield(L, ANCHORS_WRITTEN, name);
    lua_replace(L, WRITTEN);
}

/* Pushes the node that starts at the current event. */
static void read_node(lua_State *L, reader *r) {
    luaL_checkstack(L, 16, NULL);
    const yaml_event_t *event = &r->event;
    if (event->type == YAML_ALIAS_EVENT) {
        read_alias(L, r);
        return;
    }
    if (++r->depth > BIND_MAX_DEPTH)
        refuse(L, line_of(r), lua_pushfstring(L, "nested over %d deep", BIND_MAX_DEPTH));
    lua_Integer nodes_before = r->nodes;
    count_nodes(L, r, 1);
    if (event->type == YAML_SCALAR_EVENT) {
        lua_pushstring(L, (const char *)event->data.scalar.anchor);
        read_scalar(L, r, false);
    } else if (event->type == YAML_SEQUENCE_START_EVENT) {
        lua_pushstring(L, (const char *)event->data.sequence_start.anchor);
        read_sequence(L, r);
    } else {
        lua_pushstring(L, (const char *)event->data.mapping_start.anchor);
        read_mapping(L, r);
    }
    const char *anchor = lua_tostring(L, -2);
    if (anchor) {
        lua_pushvalue(L, -1);
        lua_setfield(L, ANCHORS, anchor);
        lua_pushinteger(L, r->nodes - nodes_before);
        lua_setfield(L, ANCHOR_SIZES, anchor);
        lua_pushvalue(L, WRITTEN);
        lua_setfield(L, ANCHORS_WRITTEN, anchor);
    }
    lua_remove(L, -2);
    r->depth--;
}

/* A closing `---` opens a document with nothing in it, which loses nothing. */
static void refuse_more_documents(lua_State *L, reader *r) {
    while (advance(L, r) != YAML_STREAM_END_EVENT) {
        yaml_event_type_t type = r->event.type;
        bool blank = type == YAML_SCALAR_EVENT && r->event.data.scalar.length == 0;
        if (!blank && type != YAML_DOCUMENT_START_EVENT && type != YAML_DOCUMENT_END_EVENT)
            refuse(L, line_of(r), "a second document begins here: remove the '---' above it");
    }
}

/* parse(text, node_limit) -> value, which is null for an empty file. Raises {line, message}. */
static int parse(lua_State *L) {
    size_t size;
    const char *text = luaL_checklstring(L, TEXT, &size);
    luaL_checkinteger(L, NODE_LIMIT);
    lua_settop(L, NODE_LIMIT);
    reader *r = bind_new(L, READER, sizeof *r);
    lua_toclose(L, SELF);
    lua_newtable(L);
    lua_newtable(L);
    lua_newtable(L);
    lua_pushnil(L);
    r->cursor = text;
    yaml_parser_initialize(&r->parser);
    yaml_parser_set_input_string(&r->parser, (const unsigned char *)text, size);

    advance(L, r);
    if (advance(L, r) == YAML_STREAM_END_EVENT) {
        lua_pushlightuserdata(L, NULL);
        return 1;
    }
    advance(L, r);
    read_node(L, r);
    refuse_more_documents(L, r);
    return 1;
}

/* libyaml zeroes what it deletes, so ending twice is safe. */
static int end_reader(lua_State *L) {
    reader *r = luaL_checkudata(L, 1, READER);
    yaml_event_delete(&r->event);
    yaml_parser_delete(&r->parser);
    return 0;
}

void bind_yaml(lua_State *L) {
    bind_class(L, READER, (const luaL_Reg[]){{NULL, NULL}}, end_reader);
    lua_pushcfunction(L, parse);
    lua_setfield(L, -2, "parse");
}
