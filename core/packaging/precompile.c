/* precompile FOLDER MODULE ...: writes into the folder a chunk for each module, from ./lua or the system. */
#include "../bind/chunks.h"

#include <lauxlib.h>
#include <lualib.h>
#include <stdio.h>
#include <stdlib.h>

static bool write_file(const char *path, const buffer *contents) {
    FILE *file = fopen(path, "wb");
    bool written = file && fwrite(contents->data, 1, contents->size, file) == contents->size;
    if (file && fclose(file) != 0)
        written = false;
    if (!written)
        perror(path);
    return written;
}

int main(int argc, char **argv) {
    lua_State *L = luaL_newstate();
    luaL_openlibs(L);
    bool well = luaL_dostring(L, "package.path = 'lua/?.lua;lua/?/init.lua;' .. package.path") == LUA_OK;
    for (int i = 2; well && i < argc; i++) {
        buffer chunk = {0};
        /* A module with a mistake gets no chunk, and reports the mistake when it is required. */
        if (chunks_compile(L, argv[i], &chunk))
            well = write_file(lua_pushfstring(L, "%s/%s", argv[1], argv[i]), &chunk);
        buffer_free(&chunk);
        lua_settop(L, 0);
    }
    lua_close(L);
    return well ? EXIT_SUCCESS : EXIT_FAILURE;
}
