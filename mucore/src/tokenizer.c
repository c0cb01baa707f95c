/* The llama2.c tokenizer (recipe, section 8).
 *
 * Invariant after mu_tokenizer_init: every piece lies inside the file and has at most MU_MAX_PIECE bytes. The number
 * `vocabulary` stands for "no token".
 */
#include "mucore.h"

#define SIGN_BIT 0x80000000u
#define INFINITY_BITS 0x7f800000u

static bool same_bytes(const uint8_t *a, const uint8_t *b, size_t n)
{
    for (size_t i = 0; i < n; i++)
        if (a[i] != b[i])
            return false;
    return true;
}

static void copy_bytes(uint8_t *out, const uint8_t *bytes, size_t n)
{
    for (size_t i = 0; i < n; i++)
        out[i] = bytes[i];
}

static size_t hash(const uint8_t *bytes, size_t n)
{
    size_t h = 0;
    for (size_t i = 0; i < n; i++)
        h = ((h + bytes[i] + 1) * 16777619u) % 4294967291u;
    return h;
}

/* Return the slot that holds this piece, or the free one where it belongs. At least half the slots are free. */
static size_t find_slot(const mu_tokenizer *t, const uint8_t *piece, size_t n)
{
    size_t slots = 2 * t->vocabulary;
    size_t slot = hash(piece, n) % slots;
    for (size_t probe = 0; probe < slots; probe++) {
        size_t token = t->slots[slot];
        if (token >= t->vocabulary || (t->lengths[token] == n && same_bytes(t->file + t->starts[token], piece, n)))
            break;
        slot = slot + 1 == slots ? 0 : slot + 1;
    }
    return slot;
}

static uint32_t find_token(const mu_tokenizer *t, const uint8_t *piece, size_t n)
{
    return t->slots[find_slot(t, piece, n)];
}

/* Map the bits of a score that is not NaN to a positive integer, keeping the order. Both zeros meet. */
static uint32_t rank_of(uint32_t bits)
{
    return bits < SIGN_BIT ? SIGN_BIT + bits : SIGN_BIT - (bits - SIGN_BIT);
}

static mu_status read_pieces(const mu_tokenizer *t)
{
    size_t at = 4; /* past the length of the longest piece, which is not needed */
    for (size_t token = 0; token < t->vocabulary; token++) {
        if (t->file_size - at < 8)
            return MU_BAD_TOKENIZER;
        uint32_t score = mu_read_u32(t->file + at);
        uint32_t length = mu_read_u32(t->file + at + 4);
        at += 8;
        if (score % SIGN_BIT > INFINITY_BITS || length > MU_MAX_PIECE || length > t->file_size - at)
            return MU_BAD_TOKENIZER;
        t->starts[token] = (uint32_t)at;
        t->lengths[token] = length;
        t->ranks[token] = rank_of(score);
        at += length;
    }
    return at == t->file_size ? MU_OK : MU_BAD_TOKENIZER;
}

static void fill_slots(const mu_tokenizer *t)
{
    for (size_t slot = 0; slot < 2 * t->vocabulary; slot++)
        t->slots[slot] = (uint32_t)t->vocabulary;
    for (size_t token = 0; token < t->vocabulary; token++) {
        size_t slot = find_slot(t, t->file + t->starts[token], t->lengths[token]);
        if (t->slots[slot] >= t->vocabulary)
            t->slots[slot] = (uint32_t)token;
    }
}

mu_status mu_tokenizer_init(mu_tokenizer *tokenizer, const uint8_t *file, size_t file_size, size_t vocabulary,
                            uint32_t *tables, size_t table_count)
{
    if (vocabulary <= MU_TOKEN_END || vocabulary > MU_MAX_VOCABULARY || file_size < 4 || file_size > UINT32_MAX)
        return MU_BAD_TOKENIZER;
    if (table_count < MU_TOKENIZER_WORDS * vocabulary)
        return MU_NO_MEMORY;
    tokenizer->file = file;
    tokenizer->file_size = file_size;
    tokenizer->vocabulary = vocabulary;
    tokenizer->starts = tables;
    tokenizer->lengths = tables + vocabulary;
    tokenizer->ranks = tables + 2 * vocabulary;
    tokenizer->slots = tables + 3 * vocabulary;
    mu_status status = read_pieces(tokenizer);
    if (status == MU_OK)
        fill_slots(tokenizer);
    return status;
}

/* Return the size of the UTF-8 character that starts a text of n >= 1 bytes. */
static size_t character_size(const uint8_t *text, size_t n)
{
    size_t size = 1;
    while (size < n && size < 4 && 0x80 <= text[size] && text[size] < 0xc0)
        size++;
    return size;
}

/* Write the tokens of one character of n >= 1 bytes. Return their number, at most n, or 0 if a byte has no token. */
static size_t encode_character(const mu_tokenizer *t, const uint8_t *character, size_t n, uint32_t *tokens)
{
    uint32_t whole = find_token(t, character, n);
    if (whole < t->vocabulary) {
        tokens[0] = whole;
        return 1;
    }
    for (size_t i = 0; i < n; i++) {
        uint32_t token = (uint32_t)character[i] + MU_TOKEN_FIRST_BYTE;
        if (token >= t->vocabulary)
            return 0;
        tokens[i] = token;
    }
    return n;
}

/* Write the tokens of a space and of each character. Return their number, at most size + 1, or 0 as above. */
static size_t encode_characters(const mu_tokenizer *t, const uint8_t *text, size_t size, uint32_t *tokens)
{
    uint8_t space = ' ';
    size_t count = encode_character(t, &space, 1, tokens);
    size_t at = 0;
    while (at < size && count > 0) {
        size_t n = character_size(text + at, size - at);
        size_t added = encode_character(t, text + at, n, tokens + count);
        count = added == 0 ? 0 : count + added;
        at += n;
    }
    return count;
}

static uint32_t joined(const mu_tokenizer *t, uint32_t left, uint32_t right)
{
    uint8_t piece[2 * MU_MAX_PIECE];
    size_t left_size = t->lengths[left], right_size = t->lengths[right];
    copy_bytes(piece, t->file + t->starts[left], left_size);
    copy_bytes(piece + left_size, t->file + t->starts[right], right_size);
    return find_token(t, piece, left_size + right_size);
}

/* Return the place of the best of n merges, or n if none is a token. */
static size_t best_merge(const mu_tokenizer *t, const uint32_t *merges, size_t n)
{
    size_t best = n;
    uint32_t best_rank = 0;
    for (size_t i = 0; i < n; i++) {
        if (merges[i] < t->vocabulary && t->ranks[merges[i]] > best_rank) {
            best = i;
            best_rank = t->ranks[merges[i]];
        }
    }
    return best;
}

static void remove_word(uint32_t *words, size_t n, size_t place)
{
    for (size_t i = place; i + 1 < n; i++)
        words[i] = words[i + 1];
}

/* Merge n >= 1 tokens while any will, and return how many are left. merges[i] is what tokens i and i + 1 join to. */
static size_t merge_all(const mu_tokenizer *t, uint32_t *tokens, uint32_t *merges, size_t n)
{
    for (size_t i = 0; i + 1 < n; i++)
        merges[i] = joined(t, tokens[i], tokens[i + 1]);
    while (n > 1) {
        size_t best = best_merge(t, merges, n - 1);
        if (best == n - 1)
            break;
        tokens[best] = merges[best];
        remove_word(tokens, n, best + 1);
        remove_word(merges, n - 1, best);
        n--;
        if (best > 0)
            merges[best - 1] = joined(t, tokens[best - 1], tokens[best]);
        if (best + 1 < n)
            merges[best] = joined(t, tokens[best], tokens[best + 1]);
    }
    return n;
}

mu_status mu_encode(const mu_tokenizer *tokenizer, const uint8_t *text, size_t size, uint32_t *tokens,
                    uint32_t *merges, size_t capacity, size_t *count)
{
    if (size > MU_MAX_TEXT)
        return MU_TEXT_TOO_LONG;
    if (capacity < size + 2)
        return MU_NO_MEMORY;
    tokens[0] = MU_TOKEN_START;
    *count = 1;
    if (size == 0)
        return MU_OK;
    size_t n = encode_characters(tokenizer, text, size, tokens + 1);
    if (n == 0)
        return MU_BAD_TOKEN;
    *count = 1 + merge_all(tokenizer, tokens + 1, merges, n);
    return MU_OK;
}

/* Return the value of a hexadecimal digit, or 16. */
static int digit_value(uint8_t c)
{
    if ('0' <= c && c <= '9')
        return c - '0';
    if ('A' <= c && c <= 'F')
        return c - 'A' + 10;
    return 'a' <= c && c <= 'f' ? c - 'a' + 10 : 16;
}

static bool names_a_byte(const uint8_t *piece, size_t n)
{
    return n == 6 && piece[0] == '<' && piece[1] == '0' && piece[2] == 'x' && digit_value(piece[3]) < 16 &&
           digit_value(piece[4]) < 16 && piece[5] == '>';
}

mu_status mu_decode(const mu_tokenizer *tokenizer, size_t previous, size_t token, uint8_t *out, size_t *size)
{
    if (token >= tokenizer->vocabulary)
        return MU_BAD_TOKEN;
    const uint8_t *piece = tokenizer->file + tokenizer->starts[token];
    size_t n = token == MU_TOKEN_START || token == MU_TOKEN_END ? 0 : tokenizer->lengths[token];
    if (names_a_byte(piece, n)) {
        out[0] = (uint8_t)(16 * digit_value(piece[3]) + digit_value(piece[4]));
        *size = 1;
        return MU_OK;
    }
    size_t skipped = previous == MU_TOKEN_START && n > 0 && piece[0] == ' ' ? 1 : 0;
    copy_bytes(out, piece + skipped, n - skipped);
    *size = n - skipped;
    return MU_OK;
}
