/* Choosing a token (recipe, section 6). After the weights are made, all is exact integer arithmetic. */
#include "mucore.h"

#define FULL_WEIGHT 0x40000000u /* that of the greatest logit */

//@ requires n >= 1 && \valid_read(logits + (0 .. n - 1)); assigns \nothing; ensures \result < n;
static size_t greedy(const float *logits, size_t n)
{
    size_t best = 0;
    float max = logits[0];
    //@ loop invariant best < i <= n; loop assigns i, best, max; loop variant n - i;
    for (size_t i = 1; i < n; i++) {
        if (logits[i] > max) {
            max = logits[i];
            best = i;
        }
    }
    return best;
}

/* A weight is never NaN or out of range. The tests keep the conversion defined without a proof about exp. */
//@ assigns \nothing;
static uint32_t whole_weight(float weight)
{
    return weight == weight && 0.0f <= weight && weight <= 0x1p30f ? (uint32_t)weight : 0;
}

/*@ requires n >= 1 && \valid(weights + (0 .. n - 1)) && \valid_read(logits + (0 .. n - 1));
    assigns weights[0 .. n - 1]; */
static void weigh(uint32_t *weights, const float *logits, size_t n, float temperature)
{
    float max = mu_max(logits, n);
    //@ loop invariant 0 <= i <= n; loop assigns i, weights[0 .. n - 1]; loop variant n - i;
    for (size_t i = 0; i < n; i++)
        weights[i] = whole_weight(mu_exp((logits[i] - max) / temperature) * 0x1p30f);
}

/* Return the sum of the weights that are at least `bar`, or with `counting` their number. */
/*@ requires n <= MU_MAX_VOCABULARY && \valid_read(weights + (0 .. n - 1));
    assigns \nothing;
    ensures \result <= n * UINT32_MAX; */
static uint64_t measure(const uint32_t *weights, size_t n, uint32_t bar, bool counting)
{
    uint64_t total = 0;
    //@ loop invariant 0 <= i <= n && total <= i * UINT32_MAX; loop assigns i, total; loop variant n - i;
    for (size_t i = 0; i < n; i++)
        if (weights[i] >= bar)
            total += counting ? 1 : weights[i];
    return total;
}

/* Drop the weights below the greatest bar whose measure is at least `wanted`. */
//@ requires n <= MU_MAX_VOCABULARY && \valid(weights + (0 .. n - 1)); assigns weights[0 .. n - 1];
static void keep_top(uint32_t *weights, size_t n, uint64_t wanted, bool counting)
{
    uint32_t enough = 0, too_high = FULL_WEIGHT + 1;
    //@ loop invariant enough < too_high; loop assigns enough, too_high; loop variant too_high - enough;
    while (too_high - enough > 1) {
        uint32_t bar = enough + (too_high - enough) / 2;
        if (measure(weights, n, bar, counting) >= wanted)
            enough = bar;
        else
            too_high = bar;
    }
    //@ loop invariant 0 <= i <= n; loop assigns i, weights[0 .. n - 1]; loop variant n - i;
    for (size_t i = 0; i < n; i++)
        if (weights[i] < enough)
            weights[i] = 0;
}

/* SplitMix64. Its arithmetic wraps by design. */
//@ assigns \nothing;
static uint64_t draw(uint64_t seed, uint64_t step)
{
    uint64_t z = seed + (step + 1) * 0x9e3779b97f4a7c15u;
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9u;
    z = (z ^ (z >> 27)) * 0x94d049bb133111ebu;
    return z ^ (z >> 31);
}

/*@ requires 1 <= n <= MU_MAX_VOCABULARY && \valid_read(weights + (0 .. n - 1));
    assigns \nothing;
    ensures \result < n; */
static size_t pick(const uint32_t *weights, size_t n, uint64_t random)
{
    uint64_t total = measure(weights, n, 0, false);
    uint64_t left = total == 0 ? 0 : random % total;
    size_t token = 0;
    //@ loop invariant token < n; loop assigns token, left; loop variant n - token;
    while (token + 1 < n && left >= weights[token]) {
        left -= weights[token];
        token++;
    }
    return token;
}

/*@ requires \valid(token) && \valid_read(logits + (0 .. n - 1)) && \valid_read(sampling);
    requires \valid(weights + (0 .. n - 1)) && \separated(sampling, weights + (0 .. n - 1));
    assigns *token, weights[0 .. n - 1];
    ensures \result == MU_OK ==> *token < n; */
mu_status mu_choose(size_t *token, const float *logits, size_t n, const mu_sampling *sampling, uint64_t step,
                    uint32_t *weights)
{
    if (n < 1 || n > MU_MAX_VOCABULARY || sampling->top_p < 1 || sampling->top_p > 1000)
        return MU_BAD_SAMPLING;
    if (!mu_all_finite(logits, n))
        return MU_NOT_FINITE;
    if (sampling->temperature == 0) {
        *token = greedy(logits, n);
        return MU_OK;
    }
    weigh(weights, logits, n, (float)sampling->temperature / 1000.0f);
    if (0 < sampling->top_k && sampling->top_k < n)
        keep_top(weights, n, sampling->top_k, true);
    if (sampling->top_p < 1000)
        keep_top(weights, n, (measure(weights, n, 0, false) * sampling->top_p + 999) / 1000, false);
    *token = pick(weights, n, draw(sampling->seed, step));
    return MU_OK;
}
