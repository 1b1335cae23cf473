/*
 * Modules compiled ahead of time. A chunk file holds the source that it was made from, and serves only while
 * the module on disk is that source, byte for byte. Otherwise Lua compiles the module as usual.
 */
#ifndef TEVL_CHUNKS_H
#define TEVL_CHUNKS_H

#include "../buffer.h"

#include <lua.h>
#include <stdbool.h>

/* Fills `file` with the chunk of the module that `require(name)` would find. False if none compiles. */
bool chunks_compile(lua_State *L, const char *name, buffer *file);

/* Has `require` look for each module's chunk in `folder`, under the module's name. */
void chunks_use(lua_State *L, const char *folder);

#endif
