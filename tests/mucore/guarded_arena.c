/* Stands in for arena.c under AddressSanitizer, which cannot see the ends of blocks inside one mapping. */
#include <stdlib.h>

#include "mucore.h"

void mu_arena_init(mu_arena *arena, uint8_t *base, size_t size)
{
    *arena = (mu_arena){base, size, 0};
}

uint8_t *mu_arena_alloc(mu_arena *arena, size_t size)
{
    (void)arena;
    return malloc(size);
}
