/* The forward pass, one token at a time (recipe, section 5). The fast path must give exactly these bits. */
#include "mucore.h"

static size_t query_width(const mu_config *c)
{
    return c->heads * c->head_size;
}

static size_t key_width(const mu_config *c)
{
    return c->kv_heads * c->head_size;
}

static size_t cache_count(const mu_config *c)
{
    return c->layers * (c->context * key_width(c));
}

size_t mu_state_count(const mu_config *config)
{
    return config->head_size + 2 * config->dim + 2 * query_width(config) + 2 * config->hidden + config->context +
           2 * cache_count(config);
}

static void divide_state(mu_model *m, const mu_config *c, float *state)
{
    m->rotation = state;
    m->x = m->rotation + c->head_size;
    m->normed = m->x + c->dim;
    m->query = m->normed + c->dim;
    m->mixed = m->query + query_width(c);
    m->gate = m->mixed + query_width(c);
    m->up = m->gate + c->hidden;
    m->scores = m->up + c->hidden;
    m->keys = m->scores + c->context;
    m->values = m->keys + cache_count(c);
}

mu_status mu_model_init(mu_model *model, const mu_config *config, const float *weights, size_t weight_count,
                        float *state, size_t state_count)
{
    if (!mu_config_is_valid(config))
        return MU_BAD_CONFIG;
    if (weight_count != mu_weight_count(config))
        return MU_BAD_LENGTH;
    if (state_count < mu_state_count(config))
        return MU_NO_MEMORY;
    if (!mu_all_finite(weights, weight_count))
        return MU_BAD_WEIGHT;
    model->config = *config;
    model->weights = weights;
    model->position = 0;
    mu_rope_frequencies(model->frequencies, config);
    divide_state(model, config, state);
    return MU_OK;
}

static void rotate_heads(const mu_model *m, float *x, size_t heads)
{
    const mu_config *c = &m->config;
    for (size_t h = 0; h < heads; h++)
        mu_rope_rotate(x + h * c->head_size, m->rotation, c->head_size / 2, c->rope_adjacent);
}

/* Step 1. `weights` starts at the layer's query matrix; `key` and `value` are this position's rows of the cache. */
static void project(const mu_model *m, const float *weights, float *key, float *value)
{
    const mu_config *c = &m->config;
    const float *key_matrix = weights + query_width(c) * c->dim;
    const float *value_matrix = key_matrix + key_width(c) * c->dim;
    mu_matvec(m->query, weights, m->normed, query_width(c), c->dim);
    mu_matvec(key, key_matrix, m->normed, key_width(c), c->dim);
    mu_matvec(value, value_matrix, m->normed, key_width(c), c->dim);
    rotate_heads(m, m->query, c->heads);
    rotate_heads(m, key, c->kv_heads);
}

/* Step 2, for one query head. `keys` and `values` are the layer's cache. */
static void attend(const mu_model *m, const float *keys, const float *values, size_t head)
{
    const mu_config *c = &m->config;
    size_t own = head * c->head_size;
    size_t shared = head / (c->heads / c->kv_heads) * c->head_size;
    size_t count = m->position + 1;
    mu_scores(m->scores, keys + shared, m->query + own, count, key_width(c), c->head_size);
    mu_softmax(m->scores, count);
    mu_mix(m->mixed + own, values + shared, m->scores, count, key_width(c), c->head_size);
}

/* Steps 1 to 3. `weights` starts at the layer's attention_norm. */
static void attention_block(const mu_model *m, const float *weights, float *keys, float *values)
{
    const mu_config *c = &m->config;
    const float *output_matrix = weights + c->dim + query_width(c) * c->dim + 2 * (key_width(c) * c->dim);
    size_t row = m->position * key_width(c);
    mu_norm(m->normed, m->x, weights, c->dim, (float)c->epsilon);
    project(m, weights + c->dim, keys + row, values + row);
    for (size_t head = 0; head < c->heads; head++)
        attend(m, keys, values, head);
    mu_matvec(m->normed, output_matrix, m->mixed, c->dim, query_width(c));
    mu_add(m->x, m->normed, c->dim);
}

/* Step 4. `weights` starts at the layer's mlp_norm. */
static void mlp_block(const mu_model *m, const float *weights)
{
    const mu_config *c = &m->config;
    const float *gate_matrix = weights + c->dim;
    const float *up_matrix = gate_matrix + c->hidden * c->dim;
    const float *down_matrix = up_matrix + c->hidden * c->dim;
    mu_norm(m->normed, m->x, weights, c->dim, (float)c->epsilon);
    mu_matvec(m->gate, gate_matrix, m->normed, c->hidden, c->dim);
    mu_matvec(m->up, up_matrix, m->normed, c->hidden, c->dim);
    mu_swiglu(m->gate, m->up, c->hidden);
    mu_matvec(m->normed, down_matrix, m->gate, c->dim, c->hidden);
    mu_add(m->x, m->normed, c->dim);
}

static void run_layer(const mu_model *m, size_t layer)
{
    const mu_config *c = &m->config;
    const float *weights = m->weights + c->vocabulary * c->dim + layer * mu_layer_weight_count(c);
    size_t attention_count = c->dim + 2 * (query_width(c) * c->dim) + 2 * (key_width(c) * c->dim);
    size_t cache = layer * (c->context * key_width(c));
    attention_block(m, weights, m->keys + cache, m->values + cache);
    mlp_block(m, weights + attention_count);
}

static void classify(const mu_model *m, float *logits)
{
    const mu_config *c = &m->config;
    const float *final_norm = m->weights + c->vocabulary * c->dim + c->layers * mu_layer_weight_count(c);
    mu_norm(m->normed, m->x, final_norm, c->dim, (float)c->epsilon);
    mu_matvec(logits, c->tied ? m->weights : final_norm + c->dim, m->normed, c->vocabulary, c->dim);
}

mu_status mu_forward(mu_model *model, size_t token, float *logits)
{
    const mu_config *c = &model->config;
    if (token >= c->vocabulary)
        return MU_BAD_TOKEN;
    if (model->position >= c->context)
        return MU_CONTEXT_FULL;
    mu_copy(model->x, model->weights + token * c->dim, c->dim);
    mu_rope_rotation(model->rotation, model->frequencies, c->head_size / 2, model->position);
    for (size_t layer = 0; layer < c->layers; layer++)
        run_layer(model, layer);
    classify(model, logits);
    model->position++;
    return mu_all_finite(logits, c->vocabulary) ? MU_OK : MU_NOT_FINITE;
}
