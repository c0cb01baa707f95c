/* mucore does not ship for RISC-V. This stands in for its machine.c: a new process is already in the standard mode. */
#include "mucore.h"

float mu_sqrt(float x)
{
    return __builtin_sqrtf(x);
}

uint64_t mu_float_mode_enter(void)
{
    return 0;
}

void mu_float_mode_leave(uint64_t mode)
{
    (void)mode;
}
