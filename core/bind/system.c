/* What Lua's own library lacks of files and of the process. Failures are nil and the cause. */
#include "bind.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

#ifdef __APPLE__
#define st_mtim st_mtimespec
extern char **environ;
#endif

/* stat(path) -> "file" | "directory" | "other", size, mtime */
static int stat_path(lua_State *L) {
    const char *path = luaL_checkstring(L, 1);
    struct stat info;
    if (stat(path, &info) != 0)
        return bind_fail(L, strerror(errno));
    lua_pushstring(L, S_ISDIR(info.st_mode) ? "directory" : S_ISREG(info.st_mode) ? "file" : "other");
    lua_pushinteger(L, info.st_size);
    lua_pushnumber(L, (lua_Number)info.st_mtim.tv_sec + (lua_Number)info.st_mtim.tv_nsec / 1e9);
    return 3;
}

/* flush(file) -> as file:flush(), but it also fails if any earlier write did */
static int flush(lua_State *L) {
    const luaL_Stream *stream = luaL_checkudata(L, 1, LUA_FILEHANDLE);
    luaL_argcheck(L, stream->closef, 1, "the file is closed");
    /* stdio keeps that a write failed, but not why. One more byte brings the cause back. */
    errno = EIO;
    if (ferror(stream->f))
        fputc('\n', stream->f);
    return luaL_fileresult(L, fflush(stream->f) == 0 && !ferror(stream->f), NULL);
}

/* mkdir(path) -> true, also when something of that name exists */
static int make_directory(lua_State *L) {
    if (mkdir(luaL_checkstring(L, 1), 0777) != 0 && errno != EEXIST)
        return bind_fail(L, strerror(errno));
    lua_pushboolean(L, true);
    return 1;
}

/* touch(path) -> true if this call made the file */
static int touch(lua_State *L) {
    int fd = open(luaL_checkstring(L, 1), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (fd < 0)
        return bind_fail(L, strerror(errno));
    close(fd);
    lua_pushboolean(L, true);
    return 1;
}

/* list(path) -> names, in no order */
static int list(lua_State *L) {
    DIR *directory = opendir(luaL_checkstring(L, 1));
    if (!directory)
        return bind_fail(L, strerror(errno));
    lua_newtable(L);
    lua_Integer count = 0;
    for (const struct dirent *entry; (entry = readdir(directory));) {
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0) {
            lua_pushstring(L, entry->d_name);
            lua_rawseti(L, -2, ++count);
        }
    }
    closedir(directory);
    return 1;
}

static int real_path(lua_State *L) {
    char resolved[PATH_MAX];
    if (!realpath(luaL_checkstring(L, 1), resolved))
        return bind_fail(L, strerror(errno));
    lua_pushstring(L, resolved);
    return 1;
}

/* time() -> seconds since the epoch, and microseconds */
static int wall_time(lua_State *L) {
    struct timeval now;
    gettimeofday(&now, NULL);
    lua_pushinteger(L, now.tv_sec);
    lua_pushinteger(L, now.tv_usec);
    return 2;
}

static int pid(lua_State *L) {
    lua_pushinteger(L, getpid());
    return 1;
}

/* environment() -> the value of every variable, by name */
static int environment(lua_State *L) {
    lua_newtable(L);
    for (char **entry = environ; *entry; entry++) {
        const char *equals = strchr(*entry, '=');
        if (equals) {
            lua_pushlstring(L, *entry, (size_t)(equals - *entry));
            lua_pushstring(L, equals + 1);
            lua_rawset(L, -3);
        }
    }
    return 1;
}

/* allow_open_files(count) -> the limit now in force, raised towards `count` as far as is permitted */
static int allow_open_files(lua_State *L) {
    rlim_t wanted = (rlim_t)luaL_checkinteger(L, 1);
    struct rlimit limit;
    getrlimit(RLIMIT_NOFILE, &limit);
    if (limit.rlim_cur < wanted) {
        limit.rlim_cur = wanted < limit.rlim_max ? wanted : limit.rlim_max;
        setrlimit(RLIMIT_NOFILE, &limit);
        getrlimit(RLIMIT_NOFILE, &limit);
    }
    lua_pushinteger(L, limit.rlim_cur > INT_MAX ? INT_MAX : (lua_Integer)limit.rlim_cur);
    return 1;
}

/* midnight(year, month, day) -> the Unix time at which that day starts in UTC */
static int midnight(lua_State *L) {
    struct tm day = {.tm_year = (int)luaL_checkinteger(L, 1) - 1900,
                     .tm_mon = (int)luaL_checkinteger(L, 2) - 1,
                     .tm_mday = (int)luaL_checkinteger(L, 3)};
    lua_pushinteger(L, (lua_Integer)timegm(&day));
    return 1;
}

/* checksum(path) -> eight hex digits that tell versions of a file apart, and are no defence against forgery
 */
static int checksum(lua_State *L) {
    FILE *file = fopen(luaL_checkstring(L, 1), "rb");
    if (!file)
        return bind_fail(L, strerror(errno));
    uint64_t words[4096], state = 0;
    for (size_t size; (size = fread(words, 1, sizeof words, file)) > 0; state += size) {
        size_t count = (size + sizeof *words - 1) / sizeof *words;
        memset((char *)words + size, 0, count * sizeof *words - size);
        for (size_t i = 0; i < count; i++) {
            state = (state ^ words[i]) * 0x9E3779B97F4A7C15U;
            state ^= state >> 32;
        }
    }
    fclose(file);
    char hex[9];
    snprintf(hex, sizeof hex, "%08" PRIx32, (uint32_t)state);
    lua_pushstring(L, hex);
    return 1;
}

void bind_system(lua_State *L) {
    static const luaL_Reg functions[] = {{"stat", stat_path},
                                         {"flush", flush},
                                         {"checksum", checksum},
                                         {"mkdir", make_directory},
                                         {"touch", touch},
                                         {"list", list},
                                         {"realpath", real_path},
                                         {"time", wall_time},
                                         {"pid", pid},
                                         {"environment", environment},
                                         {"allow_open_files", allow_open_files},
                                         {"midnight", midnight},
                                         {NULL, NULL}};
    luaL_setfuncs(L, functions, 0);
}
