/* A bump allocator. Blocks are aligned, lie inside the arena and never overlap. */
#include "mucore.h"

void mu_arena_init(mu_arena *arena, uint8_t *base, size_t size)
{
    arena->base = base;
    arena->size = size - size % MU_ALIGNMENT;
    arena->used = 0;
}

uint8_t *mu_arena_alloc(mu_arena *arena, size_t size)
{
    /* The room left is a multiple of the alignment, so a size that fits still fits when rounded up, and cannot wrap. */
    if (size > arena->size - arena->used)
        return NULL;
    uint8_t *block = arena->base + arena->used;
    arena->used += size + (MU_ALIGNMENT - size % MU_ALIGNMENT) % MU_ALIGNMENT;
    return block;
}
