/* Run exp on every binary32 number of its domain, in every path that this processor has. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "host/host.h"

#define BLOCK 4096

static double worst;
static uint64_t inputs;

/* Below 2^-30, 1 + x is as near to e^x as binary64 allows. */
static double reference(double x)
{
    return fabs(x) < 0x1p-30 ? 1.0 + x : exp(x);
}

/* The spacing of the binary32 numbers around y, which is positive and normal. */
static double ulp(double y)
{
    uint64_t bits;
    memcpy(&bits, &y, sizeof bits);
    bits &= 0x7ff0000000000000u;
    memcpy(&y, &bits, sizeof y);
    return y * 0x1p-23;
}

static void fail(const char *reason, float x)
{
    fprintf(stderr, "%s near %a\n", reason, x);
    exit(1);
}

static void check_block(const float *x, size_t n)
{
    float scalar[BLOCK], vector[BLOCK];
    for (size_t i = 0; i < n; i++)
        scalar[i] = mu_exp(x[i]);
    for (size_t i = 0; i < n; i++) {
        double truth = reference(x[i]), error = fabs(scalar[i] - truth) / ulp(truth);
        if (!(error < 1.0))
            fail("not within 1 ulp", x[i]);
        worst = error > worst ? error : worst;
    }
    for (size_t path = 0; mu_available_simd(path) != NULL; path++) {
        memcpy(vector, x, n * sizeof *x);
        mu_available_simd(path)->exp(vector, n);
        if (memcmp(vector, scalar, n * sizeof *x) != 0)
            fail("the paths differ", x[0]);
    }
    inputs += n;
}

/* Check from `end` to the zero of its sign. */
static void check_side(float end)
{
    uint32_t bits, block[BLOCK];
    float x[BLOCK];
    memcpy(&bits, &end, sizeof bits);
    for (size_t left = (bits & 0x7fffffffu) + 1, n; left > 0; left -= n) {
        n = left < BLOCK ? left : BLOCK;
        for (size_t i = 0; i < n; i++)
            block[i] = bits--;
        memcpy(x, block, n * sizeof *x);
        check_block(x, n);
    }
}

int main(void)
{
    check_side(MU_EXP_LEAST);
    check_side(MU_EXP_MOST);
    printf("exp is within %.4f ulp on all %llu inputs\n", worst, (unsigned long long)inputs);
    return 0;
}
