/* A temporary SQLite database: its file is for its owner alone, and loses its name as soon as it is made. */
#include "bind.h"

#include <sqlite3.h>

#define CLASS "tevl.sqlite"

enum { DATABASE = 1, SQL, FIRST_PARAMETER };

/* SQLite says "disk I/O error" of a quota or a limit on size, so the system's words are better. */
static int fail(lua_State *L, sqlite3 *db) {
    int code = sqlite3_errcode(db), error = 0;
    if (code == SQLITE_IOERR)
        sqlite3_file_control(db, "main", SQLITE_FCNTL_LAST_ERRNO, &error);
    return bind_fail(L, error ? strerror(error) : sqlite3_errmsg(db));
}

/* temporary(folder, setup_sql) -> database | nil, cause. Its user value holds the prepared statements. */
static int open_temporary(lua_State *L) {
    const char *folder = luaL_checkstring(L, 1), *setup = luaL_checkstring(L, 2);
    sqlite3 **db = (sqlite3 **)bind_new(L, CLASS, sizeof(sqlite3 *));
    lua_newtable(L);
    lua_setiuservalue(L, -2, 1);
    sqlite3_free(sqlite3_temp_directory);
    sqlite3_temp_directory = sqlite3_mprintf("%s", folder);
    if (sqlite3_open("", db) != SQLITE_OK || sqlite3_exec(*db, setup, NULL, NULL, NULL) != SQLITE_OK)
        return fail(L, *db);
    return 1;
}

static sqlite3_stmt *prepared(lua_State *L, sqlite3 *db) {
    const char *sql = luaL_checkstring(L, SQL);
    lua_getiuservalue(L, DATABASE, 1);
    lua_pushvalue(L, SQL);
    lua_rawget(L, -2);
    sqlite3_stmt *statement = lua_touserdata(L, -1);
    if (!statement && sqlite3_prepare_v2(db, sql, -1, &statement, NULL) == SQLITE_OK) {
        lua_pushlightuserdata(L, statement);
        lua_setfield(L, -3, sql);
    }
    return statement;
}

static int bind_parameter(lua_State *L, sqlite3_stmt *statement, int index) {
    int number = index - SQL;
    if (lua_isinteger(L, index))
        return sqlite3_bind_int64(statement, number, lua_tointeger(L, index));
    size_t size;
    const char *bytes = luaL_checklstring(L, index, &size);
    return sqlite3_bind_blob64(statement, number, bytes, size, SQLITE_STATIC);
}

static void push_column(lua_State *L, sqlite3_stmt *statement, int column) {
    if (sqlite3_column_type(statement, column) == SQLITE_INTEGER) {
        lua_pushinteger(L, sqlite3_column_int64(statement, column));
    } else {
        const char *bytes = sqlite3_column_blob(statement, column);
        lua_pushlstring(L, bytes, (size_t)sqlite3_column_bytes(statement, column));
    }
}

/* database:run(sql, ...) -> true, the first row's columns | nil, cause. Values are integers or strings. */
static int run(lua_State *L) {
    sqlite3 *db = *(sqlite3 **)luaL_checkudata(L, DATABASE, CLASS);
    luaL_argcheck(L, db, DATABASE, "the database is closed");
    int last = lua_gettop(L), status = SQLITE_OK;
    sqlite3_stmt *statement = prepared(L, db);
    if (!statement)
        return fail(L, db);
    luaL_argcheck(L, last - SQL == sqlite3_bind_parameter_count(statement), SQL, "wrong number of values");
    for (int index = FIRST_PARAMETER; index <= last && status == SQLITE_OK; index++)
        status = bind_parameter(L, statement, index);
    if (status != SQLITE_OK)
        return bind_fail(L, sqlite3_errstr(status));
    int columns = sqlite3_step(statement) == SQLITE_ROW ? sqlite3_column_count(statement) : 0;
    luaL_checkstack(L, columns + 2, NULL);
    lua_pushboolean(L, true);
    for (int column = 0; column < columns; column++)
        push_column(L, statement, column);
    return sqlite3_reset(statement) == SQLITE_OK ? 1 + columns : fail(L, db);
}

static int close_database(lua_State *L) {
    sqlite3 **db = (sqlite3 **)luaL_checkudata(L, DATABASE, CLASS);
    while (*db && sqlite3_next_stmt(*db, NULL))
        sqlite3_finalize(sqlite3_next_stmt(*db, NULL));
    sqlite3_close(*db);
    *db = NULL;
    return 0;
}

void bind_sqlite(lua_State *L) {
    static const luaL_Reg methods[] = {{"run", run}, {NULL, NULL}};
    bind_class(L, CLASS, methods, close_database);
    lua_pushcfunction(L, open_temporary);
    lua_setfield(L, -2, "temporary");
}
