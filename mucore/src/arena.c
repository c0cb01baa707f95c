/* A bump allocator. Blocks are aligned, lie inside the arena and never overlap. */
#include "mucore.h"

/*@ requires \valid(arena) && base != \null && \object_pointer(base) && \valid(base + (0 .. size - 1));
    assigns *arena;
    ensures sound_arena(arena) && arena->base == base && arena->used == 0;
    ensures size - MU_ALIGNMENT < arena->size <= size; */
void mu_arena_init(mu_arena *arena, uint8_t *base, size_t size)
{
    arena->base = base;
    arena->size = size - size % MU_ALIGNMENT;
    arena->used = 0;
}

/*@ requires sound_arena(arena);
    assigns arena->used;
    ensures sound: sound_arena(arena);
    ensures refused: size > \old(arena->size - arena->used) ==> \result == \null && arena->used == \old(arena->used);
    ensures granted: size <= \old(arena->size - arena->used) ==>
        \result == arena->base + \old(arena->used) && size <= arena->used - \old(arena->used) < size + MU_ALIGNMENT; */
uint8_t *mu_arena_alloc(mu_arena *arena, size_t size)
{
    /* The room left is a multiple of the alignment, so a size that fits still fits when rounded up, and cannot wrap. */
    if (size > arena->size - arena->used)
        return NULL;
    uint8_t *block = arena->base + arena->used;
    arena->used += size + (MU_ALIGNMENT - size % MU_ALIGNMENT) % MU_ALIGNMENT;
    return block;
}
