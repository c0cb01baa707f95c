/* The square root instruction and the floating-point control register. */
#include "mucore.h"

#if __FLT_EVAL_METHOD__ != 0 && __FLT_EVAL_METHOD__ != 16
#error "the recipe needs float and double evaluated in their own precision"
#endif
#if defined(__FAST_MATH__) || __FINITE_MATH_ONLY__
#error "the recipe cannot be compiled with fast-math options"
#endif

float mu_sqrt(float x)
{
    return __builtin_sqrtf(x); /* one instruction, given -fno-math-errno */
}

#if defined(__x86_64__)

#define STANDARD_MODE 0x1f80 /* every exception masked; to nearest; neither flush-to-zero nor denormals-are-zero */

static uint64_t read_mode(void)
{
    uint32_t mode;
    __asm__ volatile("stmxcsr %0" : "=m"(mode));
    return mode;
}

static void write_mode(uint64_t mode)
{
    uint32_t word = (uint32_t)mode;
    __asm__ volatile("ldmxcsr %0" : : "m"(word) : "memory");
}

#elif defined(__aarch64__)

#define STANDARD_MODE 0

static uint64_t read_mode(void)
{
    uint64_t mode;
    __asm__ volatile("mrs %0, fpcr" : "=r"(mode));
    return mode;
}

static void write_mode(uint64_t mode)
{
    __asm__ volatile("msr fpcr, %0" : : "r"(mode) : "memory");
}

#else
#error "mucore can set the floating-point mode only on x86-64 and AArch64"
#endif

/* Never inlined, so that no compiler moves arithmetic across the change of mode. */
__attribute__((noinline)) uint64_t mu_float_mode_enter(void)
{
    uint64_t mode = read_mode();
    write_mode(STANDARD_MODE);
    return mode;
}

__attribute__((noinline)) void mu_float_mode_leave(uint64_t mode)
{
    write_mode(mode);
}
