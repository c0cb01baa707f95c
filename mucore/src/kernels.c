/* The steps of the forward pass (recipe, section 5). Every sum starts from +0 and ascends. */
#include "mucore.h"

#define LARGEST_FLOAT 0x1.fffffep+127f

//@ requires \valid_read(x + (0 .. n - 1)); assigns \nothing;
bool mu_all_finite(const float *x, size_t n)
{
    //@ loop invariant 0 <= i <= n; loop assigns i; loop variant n - i;
    for (size_t i = 0; i < n; i++)
        if (!(-LARGEST_FLOAT <= x[i] && x[i] <= LARGEST_FLOAT))
            return false;
    return true;
}

//@ assigns \nothing; ensures fold: same(\result, \add_float(sum, \mul_float(a, b)));
static float add_product(float sum, float a, float b)
{
    float product = a * b;
    return sum + product;
}

/*@ requires \valid_read(a + (0 .. n - 1)) && \valid_read(b + (0 .. n - 1));
    assigns \nothing;
    ensures fold: same(\result, dot(a, 1, b, n)); */
float mu_dot(const float *a, const float *b, size_t n)
{
    float sum = 0.0f;
    /*@ loop invariant 0 <= i <= n;
        loop invariant fold: same(sum, dot(a, 1, b, i));
        loop assigns i, sum; loop variant n - i; */
    for (size_t i = 0; i < n; i++)
        sum = add_product(sum, a[i], b[i]);
    return sum;
}

/*@ requires (n - 1) * stride <= SIZE_MAX && \valid_read(a + (0 .. (n - 1) * stride)) && \valid_read(b + (0 .. n - 1));
    assigns \nothing;
    ensures fold: same(\result, dot(a, stride, b, n)); */
static float strided_dot(const float *a, size_t stride, const float *b, size_t n)
{
    float sum = 0.0f;
    /*@ loop invariant 0 <= i <= n;
        loop invariant fold: same(sum, dot(a, stride, b, i));
        loop assigns i, sum; loop variant n - i; */
    for (size_t i = 0; i < n; i++) {
        //@ assert row_fits(i, n, stride);
        sum = add_product(sum, a[i * stride], b[i]);
    }
    return sum;
}

/*@ requires \valid_read(x + (0 .. n - 1));
    assigns \nothing;
    ensures fold: same(\result, total(x, n)); */
float mu_sum(const float *x, size_t n)
{
    float sum = 0.0f;
    /*@ loop invariant 0 <= i <= n;
        loop invariant fold: same(sum, total(x, i));
        loop assigns i, sum; loop variant n - i; */
    for (size_t i = 0; i < n; i++)
        sum += x[i];
    return sum;
}

/*@ requires n >= 1 && \valid_read(x + (0 .. n - 1));
    assigns \nothing;
    ensures fold: same(\result, greatest(x, n)); */
float mu_max(const float *x, size_t n)
{
    float max = x[0];
    /*@ loop invariant 1 <= i <= n;
        loop invariant fold: same(max, greatest(x, i));
        loop assigns i, max; loop variant n - i; */
    for (size_t i = 1; i < n; i++)
        if (x[i] > max)
            max = x[i];
    return max;
}

/*@ requires \valid(out + (0 .. n - 1)) && \valid_read(x + (0 .. n - 1));
    requires \separated(out + (0 .. n - 1), x + (0 .. n - 1));
    assigns out[0 .. n - 1];
    ensures fold: \forall integer k; 0 <= k < n ==> same(out[k], \old(x[k])); */
void mu_copy(float *out, const float *x, size_t n)
{
    /*@ loop invariant 0 <= i <= n;
        loop invariant fold: \forall integer k; 0 <= k < i ==> same(out[k], \at(x[k], Pre));
        loop assigns i, out[0 .. n - 1]; loop variant n - i; */
    for (size_t i = 0; i < n; i++)
        out[i] = x[i];
}

/*@ requires \valid(x + (0 .. n - 1)) && \valid_read(y + (0 .. n - 1));
    requires \separated(x + (0 .. n - 1), y + (0 .. n - 1));
    assigns x[0 .. n - 1];
    ensures fold: \forall integer k; 0 <= k < n ==> same(x[k], \old(\add_float(x[k], y[k]))); */
void mu_add(float *x, const float *y, size_t n)
{
    /*@ loop invariant 0 <= i <= n;
        loop invariant fold: \forall integer k; 0 <= k < i ==> same(x[k], \at(\add_float(x[k], y[k]), Pre));
        loop invariant fold: \forall integer k; i <= k < n ==> same(x[k], \at(x[k], LoopEntry));
        loop assigns i, x[0 .. n - 1]; loop variant n - i; */
    for (size_t i = 0; i < n; i++)
        x[i] += y[i];
}

/*@ requires columns >= 1 && rows * columns <= SIZE_MAX;
    requires \valid(out + (0 .. rows - 1)) && \valid_read(matrix + (0 .. rows * columns - 1));
    requires \valid_read(x + (0 .. columns - 1));
    requires \separated(out + (0 .. rows - 1), matrix + (0 .. rows * columns - 1));
    requires \separated(out + (0 .. rows - 1), x + (0 .. columns - 1));
    assigns out[0 .. rows - 1];
    ensures fold: \forall integer k; 0 <= k < rows ==> same(out[k], \old(row_dot(matrix, k, columns, x, columns))); */
void mu_matvec(float *out, const float *matrix, const float *x, size_t rows, size_t columns)
{
    /*@ loop invariant 0 <= i <= rows;
        loop invariant fold: \forall integer k; 0 <= k < i ==>
            same(out[k], row_dot{Pre}(matrix, k, columns, x, columns));
        loop assigns i, out[0 .. rows - 1]; loop variant rows - i; */
    for (size_t i = 0; i < rows; i++) {
        //@ assert row_fits(i, rows, columns);
        //@ ghost DOT_IS_UNCHANGED(matrix + i * columns, 1, x, columns)
        out[i] = mu_dot(matrix + i * columns, x, columns);
    }
}

/*@ requires \valid(out + (0 .. n - 1)) && \valid_read(x + (0 .. n - 1)) && \valid_read(weight + (0 .. n - 1));
    requires \separated(out + (0 .. n - 1), x + (0 .. n - 1)) && \separated(out + (0 .. n - 1), weight + (0 .. n - 1));
    assigns out[0 .. n - 1];
    ensures fold: \forall integer k; 0 <= k < n ==> same(out[k], \old(normalised(x, weight, n, epsilon, k))); */
void mu_norm(float *out, const float *x, const float *weight, size_t n, float epsilon)
{
    float scale = 1.0f / mu_sqrt(mu_dot(x, x, n) / (float)n + epsilon);
    /*@ loop invariant 0 <= i <= n;
        loop invariant fold: \forall integer k; 0 <= k < i ==> same(out[k], normalised{Pre}(x, weight, n, epsilon, k));
        loop assigns i, out[0 .. n - 1]; loop variant n - i; */
    for (size_t i = 0; i < n; i++)
        out[i] = weight[i] * (x[i] * scale);
}

/*@ requires n >= 1 && \valid(x + (0 .. n - 1));
    assigns x[0 .. n - 1];
    ensures fold: \forall integer k; 0 <= k < n ==> same(x[k], \old(softmax(x, n, k))); */
void mu_softmax(float *x, size_t n)
{
    float max = mu_max(x, n);
    /*@ loop invariant 0 <= i <= n;
        loop invariant fold: \forall integer k; 0 <= k < i ==> same(x[k], shifted_exp{Pre}(x, max, k));
        loop invariant fold: \forall integer k; i <= k < n ==> same(x[k], \at(x[k], LoopEntry));
        loop assigns i, x[0 .. n - 1]; loop variant n - i; */
    for (size_t i = 0; i < n; i++)
        x[i] = mu_exp(x[i] - max);
    //@ ghost BY_INDUCTION(k, n, same(total(x, k), total_exp{Pre}(x, max, k))) {}
    float sum = mu_sum(x, n);
    /*@ loop invariant 0 <= i <= n;
        loop invariant fold: \forall integer k; 0 <= k < i ==> same(x[k], softmax{Pre}(x, n, k));
        loop invariant fold: \forall integer k; i <= k < n ==> same(x[k], \at(x[k], LoopEntry));
        loop assigns i, x[0 .. n - 1]; loop variant n - i; */
    for (size_t i = 0; i < n; i++)
        x[i] /= sum;
}

/*@ requires \valid(gate + (0 .. n - 1)) && \valid_read(up + (0 .. n - 1));
    requires \separated(gate + (0 .. n - 1), up + (0 .. n - 1));
    assigns gate[0 .. n - 1];
    ensures fold: \forall integer k; 0 <= k < n ==> same(gate[k], \old(swiglu(gate[k], up[k]))); */
void mu_swiglu(float *gate, const float *up, size_t n)
{
    /*@ loop invariant 0 <= i <= n;
        loop invariant fold: \forall integer k; 0 <= k < i ==> same(gate[k], \at(swiglu(gate[k], up[k]), Pre));
        loop invariant fold: \forall integer k; i <= k < n ==> same(gate[k], \at(gate[k], LoopEntry));
        loop assigns i, gate[0 .. n - 1]; loop variant n - i; */
    for (size_t i = 0; i < n; i++)
        gate[i] = (gate[i] / (1.0f + mu_exp(-gate[i]))) * up[i];
}

/*@ requires n >= 1 && (count - 1) * stride <= SIZE_MAX;
    requires \valid(out + (0 .. count - 1)) && \valid_read(keys + (0 .. (count - 1) * stride + n - 1));
    requires \valid_read(query + (0 .. n - 1));
    requires \separated(out + (0 .. count - 1), keys + (0 .. (count - 1) * stride + n - 1));
    requires \separated(out + (0 .. count - 1), query + (0 .. n - 1));
    assigns out[0 .. count - 1];
    ensures fold: \forall integer k; 0 <= k < count ==> same(out[k], \old(score(keys, k, stride, query, n))); */
void mu_scores(float *out, const float *keys, const float *query, size_t count, size_t stride, size_t n)
{
    float scale = 1.0f / mu_sqrt((float)n);
    /*@ loop invariant 0 <= u <= count;
        loop invariant fold: \forall integer k; 0 <= k < u ==> same(out[k], score{Pre}(keys, k, stride, query, n));
        loop assigns u, out[0 .. count - 1]; loop variant count - u; */
    for (size_t u = 0; u < count; u++) {
        //@ assert row_fits(u, count, stride);
        //@ ghost DOT_IS_UNCHANGED(keys + u * stride, 1, query, n)
        out[u] = mu_dot(keys + u * stride, query, n) * scale;
        //@ assert fold: same(out[u], score{Pre}(keys, u, stride, query, n));
    }
}

/*@ requires count >= 1 && (count - 1) * stride <= SIZE_MAX;
    requires \valid(out + (0 .. n - 1)) && \valid_read(values + (0 .. (count - 1) * stride + n - 1));
    requires \valid_read(shares + (0 .. count - 1));
    requires \separated(out + (0 .. n - 1), values + (0 .. (count - 1) * stride + n - 1));
    requires \separated(out + (0 .. n - 1), shares + (0 .. count - 1));
    assigns out[0 .. n - 1];
    ensures fold: \forall integer k; 0 <= k < n ==> same(out[k], \old(dot(values + k, stride, shares, count))); */
void mu_mix(float *out, const float *values, const float *shares, size_t count, size_t stride, size_t n)
{
    /*@ loop invariant 0 <= j <= n;
        loop invariant fold: \forall integer k; 0 <= k < j ==>
            same(out[k], dot{Pre}(values + k, stride, shares, count));
        loop assigns j, out[0 .. n - 1]; loop variant n - j; */
    for (size_t j = 0; j < n; j++) {
        //@ ghost DOT_IS_UNCHANGED(values + j, stride, shares, count)
        out[j] = strided_dot(values + j, stride, shares, count);
    }
}
