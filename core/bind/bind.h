/* The Lua bindings: everything in `tevl.core`, and the few helpers that they share. */
#ifndef TEVL_BIND_H
#define TEVL_BIND_H

#include "../buffer.h"

#include <lauxlib.h>
#include <lua.h>
#include <stdbool.h>

/* How deep tables may nest in JSON, YAML, copies and comparisons. */
enum { BIND_MAX_DEPTH = 200 };

/* The type of a userdata that holds a `struct curl_slist *`. */
#define BIND_HEADER_LIST "tevl.headers"

/* Pushes the `tevl.core` table. */
int bind_open(lua_State *L);

/* Each adds its functions to the table on top of the stack. */
void bind_agent(lua_State *L);
void bind_frame(lua_State *L);
void bind_headers(lua_State *L);
void bind_http(lua_State *L);
void bind_json_decode(lua_State *L);
void bind_json_encode(lua_State *L);
void bind_jsonl(lua_State *L);
void bind_lines(lua_State *L);
void bind_loop(lua_State *L);
void bind_lstm(lua_State *L);
void bind_process(lua_State *L);
void bind_retry(lua_State *L);
void bind_server(lua_State *L);
void bind_sqlite(lua_State *L);
void bind_system(lua_State *L);
void bind_tables(lua_State *L);
void bind_terminal(lua_State *L);
void bind_text(lua_State *L);
void bind_url(lua_State *L);
void bind_watchdog(lua_State *L);
void bind_yaml(lua_State *L);

/* Encodes the value at `index` into the scratch buffer, and returns that. */
buffer *bind_encode(lua_State *L, int index, int indent);

/* An emptied buffer that is valid until Lua code next runs. Nothing leaks when an error unwinds past it. */
buffer *bind_scratch(void);

/* Registers a userdata type with its methods; `end` serves as `close`, `__close` and `__gc`. */
void bind_class(lua_State *L, const char *name, const luaL_Reg *methods, lua_CFunction end);

/* Pushes a zeroed userdata of that type, with one user value. */
void *bind_new(lua_State *L, const char *name, size_t size);

/* Optional fields of the table at `index`. A string is lent for as long as the table holds it. */
const char *bind_string_field(lua_State *L, int index, const char *key);
double bind_number_field(lua_State *L, int index, const char *key, double otherwise);
bool bind_flag_field(lua_State *L, int index, const char *key);

/* Sets a field of the table on top of the stack. */
void bind_set_string(lua_State *L, const char *key, const char *value);

/* Pushes nil and the message, and returns 2. */
int bind_fail(lua_State *L, const char *message);

#endif
