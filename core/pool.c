/* Lua's allocator: a free list for each small size. Lua says how big a block was, so none needs a header. */
#include "pool.h"

#include <stdlib.h>
#include <string.h>

#ifdef __SANITIZE_ADDRESS__
enum { LARGEST = 0 }; /* the sanitizer must see every block */
#else
enum { LARGEST = 512 };
#endif
enum { STEP = 16, SLAB = 64 * 1024 };

static void *free_lists[LARGEST / STEP + 1];
static char *slab;
static size_t slab_left;

static size_t class_of(size_t size) {
    return (size + STEP - 1) / STEP;
}

static void *take(size_t size) {
    if (size > LARGEST)
        return malloc(size);
    void **list = &free_lists[class_of(size)], *block = *list;
    if (block) {
        *list = *(void **)block;
        __builtin_prefetch(*list);
        return block;
    }
    size = class_of(size) * STEP;
    if (size > slab_left) {
        slab = malloc(SLAB);
        slab_left = slab ? SLAB : 0;
    }
    if (!slab)
        return NULL;
    slab_left -= size;
    return slab + slab_left;
}

static void give_back(void *block, size_t size) {
    if (size > LARGEST) {
        free(block);
        return;
    }
    *(void **)block = free_lists[class_of(size)];
    free_lists[class_of(size)] = block;
}

void *pool_reallocate(void *context, void *block, size_t old_size, size_t new_size) {
    (void)context;
    if (!block)
        return new_size > 0 ? take(new_size) : NULL;
    if (old_size > LARGEST && new_size > LARGEST)
        return realloc(block, new_size);
    void *moved = NULL;
    if (new_size > 0) {
        if (!(moved = take(new_size)))
            return NULL;
        memcpy(moved, block, old_size < new_size ? old_size : new_size);
    }
    give_back(block, old_size);
    return moved;
}
