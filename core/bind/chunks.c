/* Makes chunk files, and loads them. One is a `header`, then the source, then what lua_dump wrote. */
#include "chunks.h"

#include <fcntl.h>
#include <lauxlib.h>
#include <stdint.h>
#include <sys/stat.h>
#include <unistd.h>

/* A dump names its source file, for errors. The tree may move, so it is given its name as it is loaded. */
#define NO_NAME "=?"

typedef struct {
    uint64_t checksum; /* of all that follows it, since Lua trusts a dump blindly */
    uint64_t source_size;
} header;

/* A dump of Lua 5.4 has this many bytes before its name: signature, versions, number formats, upvalues. */
enum {
    BEFORE_NAME = 16 + sizeof(lua_Integer) + sizeof(lua_Number),
    AFTER_NAME = BEFORE_NAME + sizeof NO_NAME
};

static uint64_t mixed(uint64_t state, const char *bytes, size_t size) {
    for (uint64_t word; size >= sizeof word; bytes += sizeof word, size -= sizeof word) {
        memcpy(&word, bytes, sizeof word);
        state = (state ^ state >> 32 ^ word) * 0x9E3779B97F4A7C15U;
    }
    for (size_t i = 0; i < size; i++)
        state = (state ^ (unsigned char)bytes[i]) * 0x9E3779B97F4A7C15U;
    return state;
}

/* It covers the release of Lua that is running too, so that another release's file fails it. */
static uint64_t checksum_of(const buffer *file) {
    uint64_t release = mixed(file->size, lua_ident, strlen(lua_ident));
    return mixed(release, file->data + sizeof(uint64_t), file->size - sizeof(uint64_t));
}

static bool read_file(const char *path, buffer *contents) {
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return false;
    struct stat info;
    bool whole = fstat(fd, &info) == 0 && S_ISREG(info.st_mode);
    if (whole) {
        contents->size = (size_t)info.st_size;
        contents->capacity = contents->size + 1;
        contents->data = allocate(contents->capacity);
        whole = read(fd, contents->data, contents->capacity) == info.st_size;
    }
    close(fd);
    return whole;
}

/* Pushes the path of the module's source, as Lua's own searcher finds it, or nil. */
static const char *push_path(lua_State *L, const char *name) {
    lua_getfield(L, LUA_REGISTRYINDEX, LUA_LOADED_TABLE);
    lua_getfield(L, -1, "package");
    lua_getfield(L, -1, "searchpath");
    lua_pushstring(L, name);
    lua_getfield(L, -3, "path");
    lua_call(L, 2, 1);
    lua_replace(L, -3);
    lua_pop(L, 1);
    return lua_tostring(L, -1);
}

static int append_dump(lua_State *L, const void *bytes, size_t size, void *file) {
    (void)L;
    buffer_append(file, bytes, size);
    return 0;
}

bool chunks_compile(lua_State *L, const char *name, buffer *file) {
    int top = lua_gettop(L);
    const char *path = push_path(L, name);
    buffer source = {0};
    bool compiled = path && read_file(path, &source) &&
                    luaL_loadbufferx(L, source.data, source.size, NO_NAME, "t") == LUA_OK;
    if (compiled) {
        header head = {.source_size = source.size};
        buffer_append(file, &head, sizeof head);
        buffer_append(file, source.data, source.size);
        lua_dump(L, append_dump, file, false);
        head.checksum = checksum_of(file);
        memcpy(file->data, &head, sizeof head);
    }
    buffer_free(&source);
    lua_settop(L, top);
    return compiled;
}

static bool is_made_from(const buffer *file, const buffer *source) {
    header head;
    if (file->size < sizeof head + source->size + AFTER_NAME)
        return false;
    memcpy(&head, file->data, sizeof head);
    return head.source_size == source->size &&
           memcmp(file->data + sizeof head, source->data, source->size) == 0 &&
           head.checksum == checksum_of(file);
}

/* As lua_dump writes a size: seven bits a byte, the highest first, with the top bit set on the last. */
static void append_size(buffer *dump, size_t size, bool is_last) {
    if (size > 0x7F)
        append_size(dump, size >> 7, false);
    buffer_append_byte(dump, (char)((size & 0x7F) | (is_last ? 0x80 : 0)));
}

/* Loads a dump as if it had been compiled from the file at `path`. */
static bool load_as(lua_State *L, const char *dump, size_t size, const char *path) {
    buffer named = {0};
    buffer_append(&named, dump, BEFORE_NAME);
    append_size(&named, sizeof "@" + strlen(path), true);
    buffer_append_byte(&named, '@');
    buffer_append_string(&named, path);
    buffer_append(&named, dump + AFTER_NAME, size - AFTER_NAME);
    bool loaded = luaL_loadbufferx(L, named.data, named.size, path, "b") == LUA_OK;
    buffer_free(&named);
    return loaded;
}

/* search(name) -> loader, path | nothing, which leaves the module to the next searcher. Upvalue: folder. */
static int search(lua_State *L) {
    const char *name = luaL_checkstring(L, 1);
    const char *chunk = lua_pushfstring(L, "%s/%s", lua_tostring(L, lua_upvalueindex(1)), name);
    const char *path = push_path(L, name);
    buffer file = {0}, source = {0};
    bool found = path && read_file(chunk, &file) && read_file(path, &source) && is_made_from(&file, &source);
    size_t start = sizeof(header) + source.size;
    bool loaded = found && load_as(L, file.data + start, file.size - start, path);
    buffer_free(&file);
    buffer_free(&source);
    if (!loaded)
        return 0;
    lua_insert(L, -2);
    return 2;
}

void chunks_use(lua_State *L, const char *folder) {
    lua_getglobal(L, "package");
    lua_getfield(L, -1, "searchers");
    /* The first is for package.preload, and keeps its place. */
    for (lua_Integer i = luaL_len(L, -1); i >= 2; i--) {
        lua_rawgeti(L, -1, i);
        lua_rawseti(L, -2, i + 1);
    }
    lua_pushstring(L, folder);
    lua_pushcclosure(L, search, 1);
    lua_rawseti(L, -2, 2);
    lua_pop(L, 2);
}
