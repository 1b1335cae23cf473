/* Cuts a file into lines, and never holds one that is over the limit. */
#include "bind.h"

#include <errno.h>

#define CLASS "tevl.lines"

enum { BLOCK = 64 * 1024 };

/* Its user value is the file. */
typedef struct {
    buffer held;
    size_t from;    /* where the next line starts in `held` */
    size_t dropped; /* bytes of that line which were let go, since it is over the limit */
    size_t limit;
    lua_Integer offset; /* of that line, in the file */
    char line_end;
    bool ended;
} reader;

/* open(file, bytes_read_so_far, line_end, limit) -> reader */
static int open_reader(lua_State *L) {
    size_t size;
    luaL_checkudata(L, 1, LUA_FILEHANDLE);
    const char *start = luaL_checklstring(L, 2, &size), *line_end = luaL_checkstring(L, 3);
    size_t limit = (size_t)luaL_checkinteger(L, 4);
    reader *r = bind_new(L, CLASS, sizeof *r);
    *r = (reader){.limit = limit, .line_end = *line_end};
    buffer_append(&r->held, start, size);
    lua_pushvalue(L, 1);
    lua_setiuservalue(L, -2, 1);
    return 1;
}

/* Keeps the unfinished line, if it may yet be wanted, and reads a block after it. False on an error. */
static bool refill(reader *r, FILE *file) {
    size_t unfinished = r->held.size - r->from;
    if (r->dropped + unfinished > r->limit) {
        r->dropped += unfinished;
        unfinished = 0;
    }
    if (unfinished > 0 && r->from > 0)
        memmove(r->held.data, r->held.data + r->from, unfinished);
    r->from = 0;
    r->held.size = unfinished;
    clearerr(file);
    size_t count = fread(buffer_room(&r->held, BLOCK), 1, BLOCK, file);
    r->held.size += count;
    r->ended = count == 0;
    return !ferror(file);
}

/* Pushes the `size` bytes at `from` and their offset, and moves past them and `ending` more. */
static int push_line(lua_State *L, reader *r, size_t size, size_t ending) {
    if (r->dropped + size > r->limit)
        lua_pushboolean(L, false);
    else
        lua_pushlstring(L, buffer_bytes(&r->held) + r->from, size);
    lua_pushinteger(L, r->offset);
    r->offset += (lua_Integer)(r->dropped + size + ending);
    r->from += size + ending;
    r->dropped = 0;
    return 2;
}

/* reader:next() -> line, offset | nil | nil, nil, cause. A line over the limit comes as false. */
static int next_line(lua_State *L) {
    reader *r = luaL_checkudata(L, 1, CLASS);
    lua_getiuservalue(L, 1, 1);
    const luaL_Stream *stream = lua_touserdata(L, -1);
    luaL_argcheck(L, stream->closef, 1, "the file is closed");
    for (size_t searched = 0;;) {
        const char *line = buffer_bytes(&r->held) + r->from;
        size_t size = r->held.size - r->from, dropped = r->dropped;
        const char *stop = memchr(line + searched, r->line_end, size - searched);
        if (stop)
            return push_line(L, r, (size_t)(stop - line), 1);
        if (r->ended)
            return dropped + size > 0 ? push_line(L, r, size, 0) : 0;
        if (!refill(r, stream->f)) {
            lua_pushnil(L);
            return 1 + bind_fail(L, strerror(errno));
        }
        searched = r->dropped > dropped ? 0 : size;
    }
}

static int close_reader(lua_State *L) {
    reader *r = luaL_checkudata(L, 1, CLASS);
    buffer_free(&r->held);
    *r = (reader){.ended = true};
    return 0;
}

void bind_lines(lua_State *L) {
    static const luaL_Reg methods[] = {{"next", next_line}, {NULL, NULL}};
    bind_class(L, CLASS, methods, close_reader);
    lua_pushcfunction(L, open_reader);
    lua_setfield(L, -2, "open");
}
