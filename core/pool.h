/* Lua's allocator. An episode makes and drops many small objects, which cost malloc a fifth of a run. */
#ifndef TEVL_POOL_H
#define TEVL_POOL_H

#include <stddef.h>

/* A lua_Alloc. Small blocks are kept for reuse, and go back to the system only at exit. */
void *pool_reallocate(void *context, void *block, size_t old_size, size_t new_size);

#endif
