/* The steps of the forward pass (recipe, section 5). Every sum starts from +0 and ascends. */
#include "mucore.h"

#define LARGEST_FLOAT 0x1.fffffep+127f

bool mu_all_finite(const float *x, size_t n)
{
    for (size_t i = 0; i < n; i++)
        if (!(-LARGEST_FLOAT <= x[i] && x[i] <= LARGEST_FLOAT))
            return false;
    return true;
}

static float add_product(float sum, float a, float b)
{
    float product = a * b;
    return sum + product;
}

float mu_dot(const float *a, const float *b, size_t n)
{
    float sum = 0.0f;
    for (size_t i = 0; i < n; i++)
        sum = add_product(sum, a[i], b[i]);
    return sum;
}

static float strided_dot(const float *a, size_t stride, const float *b, size_t n)
{
    float sum = 0.0f;
    for (size_t i = 0; i < n; i++)
        sum = add_product(sum, a[i * stride], b[i]);
    return sum;
}

float mu_sum(const float *x, size_t n)
{
    float sum = 0.0f;
    for (size_t i = 0; i < n; i++)
        sum += x[i];
    return sum;
}

/* Requires n >= 1. */
float mu_max(const float *x, size_t n)
{
    float max = x[0];
    for (size_t i = 1; i < n; i++)
        if (x[i] > max)
            max = x[i];
    return max;
}

void mu_copy(float *out, const float *x, size_t n)
{
    for (size_t i = 0; i < n; i++)
        out[i] = x[i];
}

void mu_add(float *x, const float *y, size_t n)
{
    for (size_t i = 0; i < n; i++)
        x[i] += y[i];
}

void mu_matvec(float *out, const float *matrix, const float *x, size_t rows, size_t columns)
{
    for (size_t i = 0; i < rows; i++)
        out[i] = mu_dot(matrix + i * columns, x, columns);
}

void mu_norm(float *out, const float *x, const float *weight, size_t n, float epsilon)
{
    float scale = 1.0f / mu_sqrt(mu_dot(x, x, n) / (float)n + epsilon);
    for (size_t i = 0; i < n; i++)
        out[i] = weight[i] * (x[i] * scale);
}

/* Requires n >= 1. */
void mu_softmax(float *x, size_t n)
{
    float max = mu_max(x, n);
    for (size_t i = 0; i < n; i++)
        x[i] = mu_exp(x[i] - max);
    float sum = mu_sum(x, n);
    for (size_t i = 0; i < n; i++)
        x[i] /= sum;
}

void mu_swiglu(float *gate, const float *up, size_t n)
{
    for (size_t i = 0; i < n; i++)
        gate[i] = (gate[i] / (1.0f + mu_exp(-gate[i]))) * up[i];
}

void mu_scores(float *out, const float *keys, const float *query, size_t count, size_t stride, size_t n)
{
    float scale = 1.0f / mu_sqrt((float)n);
    for (size_t u = 0; u < count; u++)
        out[u] = mu_dot(keys + u * stride, query, n) * scale;
}

void mu_mix(float *out, const float *values, const float *shares, size_t count, size_t stride, size_t n)
{
    for (size_t j = 0; j < n; j++)
        out[j] = strided_dot(values + j, stride, shares, count);
}
