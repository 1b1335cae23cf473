/* Starts Lua, finds tevl's own modules, and hands the command line to them. */
#include "bind/bind.h"
#include "http.h"
#include "loop.h"
#include "supervisor.h"

#include <limits.h>
#include <lualib.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { EXIT_USAGE = 2, DEEPEST_BINARY = 3 };

/* Leaves in `home` the tree that holds lua/, suites/ and cases/: beside or above the binary, or installed. */
static bool find_home(const char *binary, char home[PATH_MAX]) {
    static const char *const trees[] = {"", "/share/tevl"};
    char folder[PATH_MAX], probe[PATH_MAX + 64];
    snprintf(folder, sizeof folder, "%s", binary);
    char *slash;
    for (int level = 0; level < DEEPEST_BINARY && (slash = strrchr(folder, '/')); level++) {
        *slash = '\0';
        for (size_t i = 0; i < sizeof trees / sizeof *trees; i++) {
            snprintf(probe, sizeof probe, "%s%s/lua/tevl/init.lua", folder, trees[i]);
            if (access(probe, R_OK) == 0)
                return snprintf(home, PATH_MAX, "%s%s", folder, trees[i]) < PATH_MAX;
        }
    }
    return false;
}

/* The current folder stays off the path: a stray argparse.lua there must not replace the library. */
static void set_search_path(lua_State *L, const char *field, const char *own) {
    lua_getglobal(L, "package");
    lua_pushstring(L, own);
    lua_getfield(L, -2, field);
    luaL_gsub(L, lua_tostring(L, -1), ";./?.lua;./?/init.lua", "");
    luaL_gsub(L, lua_tostring(L, -1), ";./?.so", "");
    lua_replace(L, -3);
    lua_pop(L, 1);
    lua_concat(L, 2);
    lua_setfield(L, -2, field);
    lua_pop(L, 1);
}

/* Stack: argv. Returns the exit status. */
static int run(lua_State *L) {
    char **argv = lua_touserdata(L, 1);
    char binary[PATH_MAX], home[PATH_MAX];
    size_t size = sizeof binary;
    if (uv_exepath(binary, &size) != 0 || !find_home(binary, home))
        return luaL_error(L, "cannot find lua/tevl beside the program or in ../share/tevl");

    luaL_openlibs(L);
    set_search_path(L, "path", lua_pushfstring(L, "%s/lua/?.lua;%s/lua/?/init.lua;", home, home));
    set_search_path(L, "cpath", "");
    luaL_requiref(L, "tevl.core", bind_open, false);
    bind_set_string(L, "home", home);
    bind_set_string(L, "binary", binary);
    bind_set_string(L, "version", TEVL_VERSION);

    lua_getglobal(L, "require");
    lua_pushliteral(L, "tevl.cli");
    lua_call(L, 1, 1);
    lua_getfield(L, -1, "main");
    lua_newtable(L);
    for (int i = 1; argv[i]; i++) {
        lua_pushstring(L, argv[i]);
        lua_rawseti(L, -2, i);
    }
    lua_call(L, 1, 1);
    return 1;
}

int main(int argc, char **argv) {
    if (argc < 1)
        return EXIT_USAGE;
    if (argc > 1 && strcmp(argv[0], SUPERVISOR_NAME) == 0)
        _exit(supervisor_run(argv + 1));
    /* A closed pipe or a file at its size limit must come back as an error, not end the process. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    loop_init();

    lua_State *L = luaL_newstate();
    lua_pushcfunction(L, run);
    lua_pushlightuserdata(L, argv);
    int status = EXIT_USAGE;
    if (lua_pcall(L, 1, 1, 0) == LUA_OK)
        status = (int)lua_tointeger(L, -1);
    else
        fprintf(stderr, "tevl: %s\n", luaL_tolstring(L, -1, NULL));

    lua_close(L);
    http_close();
    loop_close();
    return status;
}
