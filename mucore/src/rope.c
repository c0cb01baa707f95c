/* Rotary position embeddings from the four basic operations alone (recipe, section 4). */
#include "mucore.h"

#define TWO_PI 0x1.921fb54442d18p+2
#define HALF_PI 0x1.921fb54442d18p+0
#define TWO_OVER_PI 0x1.45f306dc9c883p-1

static double times_power(double p, double factor, size_t exponent)
{
    for (size_t i = 0; i < exponent; i++)
        p *= factor;
    return p;
}

/* Return base^(-1/pairs), by bisection. */
static double frequency_ratio(double base, size_t pairs)
{
    double lo = 0.0, hi = 1.0;
    for (size_t step = 0; step < 64; step++) {
        double mid = (lo + hi) * 0.5;
        if (times_power(base, mid, pairs) > 1.0)
            hi = mid;
        else
            lo = mid;
    }
    return lo;
}

static double scaled_frequency(double g, const mu_rope_scaling *s)
{
    double turns = (s->original * g) / TWO_PI;
    if (turns >= s->high)
        return g;
    if (turns <= s->low)
        return g / s->factor;
    double w = (turns - s->low) / (s->high - s->low);
    return (1.0 - w) * (g / s->factor) + w * g;
}

void mu_rope_frequencies(double *frequencies, const mu_config *config)
{
    size_t pairs = config->head_size / 2;
    double ratio = frequency_ratio(config->rope_base, pairs);
    double g = 1.0;
    for (size_t i = 0; i < pairs; i++) {
        frequencies[i] = config->rope_scaled ? scaled_frequency(g, &config->scaling) : g;
        g *= ratio;
    }
}

/* The Taylor series, in z = r * r, of cos r (odd = 0) or of (sin r) / r (odd = 1). */
static double series(double z, size_t odd)
{
    double sum = 1.0;
    for (size_t n = 8; n > 0; n--)
        sum = 1.0 - (z * sum) / (double)((2 * n - 1 + odd) * (2 * n + odd));
    return sum;
}

static void cos_and_sin(float *out, double angle)
{
    double q = angle * TWO_OVER_PI;
    double half_up = q + 0.5;
    /* Every angle of a valid model is in range. The test keeps the conversion defined without that argument. */
    uint32_t k = 0.0 <= half_up && half_up <= 0x1p30 ? (uint32_t)half_up : 0;
    double r = (q - (double)k) * HALF_PI;
    double c = series(r * r, 0);
    double s = r * series(r * r, 1);
    double cosine = k % 2 == 0 ? c : -s;
    double sine = k % 2 == 0 ? s : c;
    out[0] = (float)(k % 4 < 2 ? cosine : -cosine);
    out[1] = (float)(k % 4 < 2 ? sine : -sine);
}

void mu_rope_rotation(float *rotation, const double *frequencies, size_t pairs, size_t position)
{
    for (size_t i = 0; i < pairs; i++)
        cos_and_sin(rotation + 2 * i, (double)position * frequencies[i]);
}

void mu_rope_rotate(float *head, const float *rotation, size_t pairs, bool adjacent)
{
    for (size_t i = 0; i < pairs; i++) {
        size_t first = adjacent ? 2 * i : i;
        size_t second = adjacent ? 2 * i + 1 : i + pairs;
        float a = head[first], b = head[second];
        float cosine = rotation[2 * i], sine = rotation[2 * i + 1];
        head[first] = a * cosine - b * sine;
        head[second] = a * sine + b * cosine;
    }
}
