/* A libFuzzer target for all that parses bytes. The first byte chooses the checkpoint or the tokenizer. */
#include <stdlib.h>
#include <string.h>

#include "mucore.h"

static void require(bool holds)
{
    if (!holds)
        abort();
}

static void run_model(const mu_config *config, const uint8_t *bytes)
{
    size_t count = mu_weight_count(config), state_count = mu_state_count(config), token = 0;
    float *weights = memcpy(malloc(4 * count), bytes, 4 * count);
    float *state = malloc(4 * state_count), *logits = malloc(4 * config->vocabulary);
    uint32_t *scratch = malloc(4 * config->vocabulary);
    mu_sampling sampling = {bytes[0], bytes[1], 1 + 3u * bytes[2], bytes[3]};
    mu_model model;
    if (mu_model_init(&model, config, weights, count, state, state_count) == MU_OK)
        for (size_t step = 0; step < 6 && mu_forward(&model, token, logits) == MU_OK; step++)
            require(mu_choose(&token, logits, config->vocabulary, &sampling, step, scratch) == MU_OK);
    free(weights);
    free(state);
    free(logits);
    free(scratch);
}

static void use_tokenizer(const mu_tokenizer *tokenizer, const uint8_t *text, size_t size)
{
    uint32_t *tokens = malloc(4 * (size + 2)), *merges = malloc(4 * (size + 2));
    uint8_t piece[MU_MAX_PIECE];
    size_t count, piece_size;
    if (mu_encode(tokenizer, text, size, tokens, merges, size + 2, &count) == MU_OK)
        for (size_t i = 1; i < count; i++)
            require(mu_decode(tokenizer, tokens[i - 1], tokens[i], piece, &piece_size) == MU_OK);
    free(tokens);
    free(merges);
}

/* Two bytes of vocabulary and one of text length, then the text, and the file up to the end of the input. */
static void fuzz_tokenizer(const uint8_t *data, size_t size)
{
    if (size < 3 || size < 3u + data[2])
        return;
    size_t vocabulary = data[0] + 256u * data[1], start = 3u + data[2], words = MU_TOKENIZER_WORDS * vocabulary;
    uint32_t *tables = malloc(4 * words);
    uint8_t *text = memcpy(malloc(data[2]), data + 3, data[2]);
    mu_tokenizer tokenizer;
    if (mu_tokenizer_init(&tokenizer, data + start, size - start, vocabulary, tables, words) == MU_OK)
        use_tokenizer(&tokenizer, text, data[2]);
    free(tables);
    free(text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    mu_config config;
    if (size > 0 && data[0] % 2 == 1)
        fuzz_tokenizer(data + 1, size - 1);
    else if (size > 0 && mu_checkpoint_parse(&config, data + 1, size - 1, size - 1) == MU_OK)
        run_model(&config, data + 1 + MU_CHECKPOINT_HEADER);
    return 0;
}
