/* What each kernel computes (recipe, sections 3 to 5), in ACSL. \add_float and its kin are the rounded operations. */
#include "mucore.h"

/* Declared without axioms. ACSL's == compares real values, which would confuse the zeros and say nothing of a NaN,
 * so floats.driver makes `same` the logic's own equality. `unequal` and `below` are C's != and <. */
/*@ axiomatic Abstract {
        predicate same(float a, float b);
        predicate same(double a, double b);
        logic boolean unequal(float a, float b);
        logic boolean below(float a, float b);
        logic float square_root(float x);
    }
*/

/* The one contract that is assumed: the square root instruction is a function of its operand. */
//@ terminates \true; assigns \nothing; ensures same(\result, square_root(x));
float mu_sqrt(float x);

#define OVER(n) \div_double(1.0d, n)

/*@ logic double coarse_power(integer n) = n <= 0 ? 0x1p-128d : \mul_double(coarse_power(n - 1), 0x1p32d);
    logic double two_to(integer biased) = \mul_double(coarse_power(biased / 32), (double)(uint32_t)(1 << biased % 32));

    logic double step(double p, double r, double coefficient) = \add_double(\mul_double(p, r), coefficient);
    logic double horner(double r) =
        step(step(step(step(step(step(step(OVER(5040.0d), r, OVER(720.0d)), r, OVER(120.0d)), r, OVER(24.0d)),
                                 r, OVER(6.0d)), r, 0.5d), r, 1.0d), r, 1.0d);

    logic float reduced_exp(float x) =
        \let biased = (uint32_t)\truncate(\add_double(\mul_double((double)x, (double)MU_LOG2_E), 128.5d));
        \let r = \sub_double((double)x, \mul_double(\sub_double((double)biased, 128.0d), (double)MU_LN_2));
        (float)\mul_double(horner(r), two_to(biased));

    logic float exponential(float x) =
        unequal(x, x) ? x : below(x, \neg_float(87.0f)) ? 0.0f : reduced_exp(below(88.0f, x) ? 88.0f : x);
*/

/* The folds. Each takes its elements in ascending order. */
/*@ logic float dot(float *a, integer stride, float *b, integer n) =
        n <= 0 ? 0.0f : \add_float(dot(a, stride, b, n - 1), \mul_float(a[(n - 1) * stride], b[n - 1]));

    logic float total(float *x, integer n) = n <= 0 ? 0.0f : \add_float(total(x, n - 1), x[n - 1]);

    logic float greatest(float *x, integer n) =
        n <= 1 ? x[0] : below(greatest(x, n - 1), x[n - 1]) ? x[n - 1] : greatest(x, n - 1);

    logic float shifted_exp(float *x, float shift, integer k) = exponential(\sub_float(x[k], shift));

    logic float total_exp(float *x, float shift, integer n) =
        n <= 0 ? 0.0f : \add_float(total_exp(x, shift, n - 1), shifted_exp(x, shift, n - 1));
*/

/* Element k of each kernel's output. */
/*@ logic float row_dot(float *rows, integer k, integer stride, float *x, integer n) = dot(rows + k * stride, 1, x, n);

    logic float inverse_root(float x) = \div_float(1.0f, square_root(x));

    logic float normalised(float *x, float *weight, integer n, float epsilon, integer k) =
        \let scale = inverse_root(\add_float(\div_float(dot(x, 1, x, n), (float)n), epsilon));
        \mul_float(weight[k], \mul_float(x[k], scale));

    logic float score(float *keys, integer k, integer stride, float *query, integer n) =
        \mul_float(row_dot(keys, k, stride, query, n), inverse_root((float)n));

    logic float softmax(float *x, integer n, integer k) =
        \div_float(shifted_exp(x, greatest(x, n), k), total_exp(x, greatest(x, n), n));

    logic float swiglu(float gate, float up) =
        \mul_float(\div_float(gate, \add_float(1.0f, exponential(\neg_float(gate)))), up);
*/

/* The places of pair k in a head, and what has become of them between two moments. */
#define PAIR(k) first_of(adjacent, k), second_of(pairs, adjacent, k)

/*@ logic integer first_of(integer adjacent, integer k) = adjacent != 0 ? 2 * k : k;
    logic integer second_of(integer pairs, integer adjacent, integer k) = adjacent != 0 ? 2 * k + 1 : k + pairs;

    predicate rotated{Before, After}(float *head, integer first, integer second, float *rotation, integer k) =
        \let a = \at(head[first], Before); \let b = \at(head[second], Before);
        \let cosine = \at(rotation[2 * k], Before); \let sine = \at(rotation[2 * k + 1], Before);
        same(\at(head[first], After), \sub_float(\mul_float(a, cosine), \mul_float(b, sine))) &&
        same(\at(head[second], After), \add_float(\mul_float(a, sine), \mul_float(b, cosine)));

    predicate unrotated{Before, After}(float *head, integer first, integer second) =
        same(\at(head[first], After), \at(head[first], Before)) &&
        same(\at(head[second], After), \at(head[second], Before));
*/

/* Ghost code: an empty loop, whose invariant proves that a claim about k holds at k = n. */
#define BY_INDUCTION(k, n, claim) \
    /@ loop invariant 0 <= k <= n; loop invariant fold: claim; loop assigns k; loop variant n - k; @/ \
    for (size_t k = 0; k < n; k++)

/* What a kernel has written so far has not touched the operands of this product. */
#define DOT_IS_UNCHANGED(a, stride, b, n) \
    BY_INDUCTION(k, n, same(dot(a, stride, b, k), dot{Pre}(a, stride, b, k))) { /@ assert row_fits(k, n, stride); @/ }
