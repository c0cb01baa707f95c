/* The vector kernels, compiled once for each instruction set. The file that includes this defines:
 *
 *   KERNELS, NAME  the mu_simd to define, and its name
 *   TARGET         the attribute that enables the instructions
 *   LANES          floats in a register
 *   TILE_SIZE      4 or 8: the most panels times tokens whose sums, two registers each, stay in registers
 */
#include "fast.h"

#define INLINE static inline __attribute__((always_inline)) TARGET
#define UNROLLED _Pragma("GCC unroll 8")

typedef float floats __attribute__((vector_size(4 * LANES), aligned(4), may_alias));
typedef uint32_t words __attribute__((vector_size(4 * LANES), aligned(4), may_alias));

/* exp works in binary64, so on half as many lanes. */
#define FEW (LANES / 2)
typedef float few_floats __attribute__((vector_size(4 * FEW), aligned(4), may_alias));
typedef int32_t few_ints __attribute__((vector_size(4 * FEW)));
typedef double doubles __attribute__((vector_size(8 * FEW)));

/* Write one token's sums for a panel, leaving out the rows that pad it. */
INLINE void store_panel(const mu_product *p, size_t panel, size_t token, floats low, floats high)
{
    size_t row = panel * 2 * LANES;
    float *out = p->out + token * p->out_stride + row;
    if (row + 2 * LANES <= p->matrix.rows) {
        *(floats *)out = low;
        *(floats *)(out + LANES) = high;
    } else {
        floats both[2] = {low, high};
        mu_copy(out, (const float *)both, p->matrix.rows - row);
    }
}

/* Multiply `panels` panels by `tokens` tokens. The last three arguments are constants, so the sums stay in registers. */
INLINE void tile(const mu_product *p, size_t panel, size_t token, size_t panels, size_t tokens, bool half)
{
    size_t step = half ? 1 : 2, panel_step = p->matrix.capacity * step, x_stride = p->x_stride;
    const words *column = (const words *)p->matrix.data + panel * panel_step;
    const float *x = p->x + token * x_stride, *end = x + p->matrix.columns;
    floats low[8], high[8];
    UNROLLED for (size_t i = 0; i < panels * tokens; i++)
        low[i] = high[i] = (floats){0};
    for (; x < end; x++, column += step) {
        UNROLLED for (size_t s = 0; s < panels; s++) {
            const words *w = column + s * panel_step;
            floats first = half ? (floats)(w[0] << 16) : (floats)w[0];
            floats second = half ? (floats)(w[0] & 0xffff0000u) : (floats)w[1];
            UNROLLED for (size_t t = 0; t < tokens; t++) {
                low[s * tokens + t] += first * x[t * x_stride];
                high[s * tokens + t] += second * x[t * x_stride];
            }
        }
    }
    UNROLLED for (size_t i = 0; i < panels * tokens; i++)
        store_panel(p, panel + i / tokens, token + i % tokens, low[i], high[i]);
}

/* Take `tokens` tokens across a range of panels, with as many panels at once as the registers allow. */
INLINE void sweep(const mu_product *p, mu_range panels, size_t token, size_t tokens, bool half)
{
    size_t most = tokens == 1 ? MU_PANEL_GROUP : TILE_SIZE / tokens, panel = panels.first;
    for (; most >= 4 && panel + 4 <= panels.end; panel += 4)
        tile(p, panel, token, 4, tokens, half);
    for (; most >= 2 && panel + 2 <= panels.end; panel += 2)
        tile(p, panel, token, 2, tokens, half);
    for (; panel < panels.end; panel++)
        tile(p, panel, token, 1, tokens, half);
}

INLINE void multiply_as(const mu_product *p, mu_range panels, mu_range tokens, bool half)
{
    size_t token = tokens.first;
    for (; token + 4 <= tokens.end; token += 4)
        sweep(p, panels, token, 4, half);
    if (tokens.end - token == 3)
        sweep(p, panels, token, 3, half);
    else if (tokens.end - token == 2)
        sweep(p, panels, token, 2, half);
    else if (tokens.end - token == 1)
        sweep(p, panels, token, 1, half);
}

static TARGET void multiply(const mu_product *product, mu_range panels, mu_range tokens)
{
    if (product->matrix.half)
        multiply_as(product, panels, tokens, true);
    else
        multiply_as(product, panels, tokens, false);
}

INLINE few_floats where(few_ints mask, few_floats yes, few_floats no)
{
    return (few_floats)((mask & (few_ints)yes) | (~mask & (few_ints)no));
}

/* mu_exp in each lane. Every result of the domain is a normal number, so 2^k can be applied after the rounding. */
INLINE few_floats exp_lanes(few_floats x)
{
    few_floats zero = {0};
    few_ints in_or_above = x >= MU_EXP_LEAST;
    few_floats clamped = where(x > MU_EXP_MOST, zero + MU_EXP_MOST, where(in_or_above, x, zero));
    doubles wide = __builtin_convertvector(clamped, doubles);
    few_ints k = __builtin_convertvector(wide * MU_LOG2_E + 128.5, few_ints) - 128;
    doubles r = wide - __builtin_convertvector(k, doubles) * MU_LN_2;
    doubles p = (1.0 / 5040.0) * r + 1.0 / 720.0;
    p = p * r + 1.0 / 120.0;
    p = p * r + 1.0 / 24.0;
    p = p * r + 1.0 / 6.0;
    p = p * r + 0.5;
    p = p * r + 1.0;
    p = p * r + 1.0;
    few_floats result = __builtin_convertvector(p, few_floats) * (few_floats)((k + 127) << 23);
    return where(in_or_above, result, where(x < MU_EXP_LEAST, zero, x));
}

/* Replace each element by exp(element * scale - shift). */
INLINE void exp_affine(float *x, size_t n, float scale, float shift)
{
    size_t i = 0;
    for (; i + FEW <= n; i += FEW)
        *(few_floats *)(x + i) = exp_lanes(*(few_floats *)(x + i) * scale - shift);
    for (; i < n; i++)
        x[i] = mu_exp(x[i] * scale - shift);
}

static TARGET void exp_all(float *x, size_t n)
{
    exp_affine(x, n, 1.0f, 0.0f);
}

/* A maximum does not depend on order, but for NaNs and the sign of zero, and softmax is blind to both. */
INLINE float greatest(const float *x, size_t n)
{
    if (n < FEW)
        return mu_max(x, n);
    few_floats max = *(const few_floats *)(x + n - FEW);
    for (size_t i = 0; i + FEW <= n; i += FEW) {
        few_floats next = *(const few_floats *)(x + i);
        max = where(next > max, next, max);
    }
    return mu_max((const float *)&max, FEW);
}

/* The softmax of x * scale, for scale > 0. Rounding is monotone, so the greatest product is that of the greatest x. */
static TARGET void scaled_softmax(float *x, size_t n, float scale)
{
    exp_affine(x, n, scale, greatest(x, n) * scale);
    float sum = mu_sum(x, n);
    size_t i = 0;
    for (; i + LANES <= n; i += LANES)
        *(floats *)(x + i) /= sum;
    for (; i < n; i++)
        x[i] /= sum;
}

static TARGET void swiglu(float *gate, const float *up, size_t n)
{
    size_t i = 0;
    for (; i + FEW <= n; i += FEW) {
        few_floats g = *(few_floats *)(gate + i);
        *(few_floats *)(gate + i) = (g / (1.0f + exp_lanes(-g))) * *(const few_floats *)(up + i);
    }
    mu_swiglu(gate + i, up + i, n - i);
}

const mu_simd KERNELS = {NAME, LANES, multiply, exp_all, scaled_softmax, swiglu};
