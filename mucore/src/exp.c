/* The exponential (recipe, section 3). */
#include "mucore.h"

/* Return 2^(biased - 128), exactly. Requires biased < 256. */
//@ assigns \nothing; ensures fold: same(\result, two_to(biased));
static double power_of_two(uint32_t biased)
{
    double power = 0x1p-128;
    /*@ loop invariant 0 <= i <= biased / 32;
        loop invariant fold: same(power, coarse_power(i));
        loop assigns i, power; loop variant biased / 32 - i; */
    for (uint32_t i = 0; i < biased / 32; i++)
        power *= 0x1p32;
    return power * (double)((uint32_t)1 << (biased % 32));
}

//@ assigns \nothing; ensures fold: same(\result, horner(r));
static double taylor(double r)
{
    double p = 1.0 / 5040.0;
    p = p * r + 1.0 / 720.0;
    p = p * r + 1.0 / 120.0;
    p = p * r + 1.0 / 24.0;
    p = p * r + 1.0 / 6.0;
    p = p * r + 0.5;
    p = p * r + 1.0;
    return p * r + 1.0;
}

/* Requires MU_EXP_LEAST <= x <= MU_EXP_MOST. The bias keeps the truncated number positive. */
//@ assigns \nothing; ensures fold: same(\result, reduced_exp(x));
static float exp_in_domain(float x)
{
    uint32_t biased = (uint32_t)((double)x * MU_LOG2_E + 128.5);
    double r = (double)x - ((double)biased - 128.0) * MU_LN_2;
    return (float)(taylor(r) * power_of_two(biased));
}

//@ assigns \nothing; ensures fold: same(\result, exponential(x));
float mu_exp(float x)
{
    if (x != x)
        return x; /* NaN */
    if (x < MU_EXP_LEAST)
        return 0.0f;
    if (x > MU_EXP_MOST)
        return exp_in_domain(MU_EXP_MOST);
    return exp_in_domain(x);
}
