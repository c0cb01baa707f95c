/* The llama2.c tokenizer (recipe, section 8).
 *
 * Invariant after mu_tokenizer_init: every piece lies inside the file and has at most MU_MAX_PIECE bytes. The number
 * `vocabulary` stands for "no token".
 */
#include "mucore.h"

#define SIGN_BIT 0x80000000u
#define INFINITY_BITS 0x7f800000u

//@ requires \valid_read(a + (0 .. n - 1)) && \valid_read(b + (0 .. n - 1)); assigns \nothing;
static bool same_bytes(const uint8_t *a, const uint8_t *b, size_t n)
{
    //@ loop invariant 0 <= i <= n; loop assigns i; loop variant n - i;
    for (size_t i = 0; i < n; i++)
        if (a[i] != b[i])
            return false;
    return true;
}

//@ requires \valid(out + (0 .. n - 1)) && \valid_read(bytes + (0 .. n - 1)); assigns out[0 .. n - 1];
static void copy_bytes(uint8_t *out, const uint8_t *bytes, size_t n)
{
    //@ loop invariant 0 <= i <= n; loop assigns i, out[0 .. n - 1]; loop variant n - i;
    for (size_t i = 0; i < n; i++)
        out[i] = bytes[i];
}

//@ requires \valid_read(bytes + (0 .. n - 1)); assigns \nothing;
static size_t hash(const uint8_t *bytes, size_t n)
{
    size_t h = 0;
    //@ loop invariant 0 <= i <= n && h <= UINT32_MAX; loop assigns i, h; loop variant n - i;
    for (size_t i = 0; i < n; i++)
        h = ((h + bytes[i] + 1) * 16777619u) % 4294967291u;
    return h;
}

/* Return the slot that holds this piece, or the free one where it belongs. At least half the slots are free. */
/*@ requires sound_tokenizer(t) && \valid_read(piece + (0 .. n - 1));
    assigns \nothing;
    ensures \result < 2 * t->vocabulary; */
static size_t find_slot(const mu_tokenizer *t, const uint8_t *piece, size_t n)
{
    size_t slots = 2 * t->vocabulary;
    size_t slot = hash(piece, n) % slots;
    //@ loop invariant 0 <= probe <= slots && slot < slots; loop assigns probe, slot; loop variant slots - probe;
    for (size_t probe = 0; probe < slots; probe++) {
        size_t token = t->slots[slot];
        if (token >= t->vocabulary || (t->lengths[token] == n && same_bytes(t->file + t->starts[token], piece, n)))
            break;
        slot = slot + 1 == slots ? 0 : slot + 1;
    }
    return slot;
}

//@ requires sound_tokenizer(t) && \valid_read(piece + (0 .. n - 1)); assigns \nothing;
static uint32_t find_token(const mu_tokenizer *t, const uint8_t *piece, size_t n)
{
    return t->slots[find_slot(t, piece, n)];
}

/* Map the bits of a score that is not NaN to a positive integer, keeping the order. Both zeros meet. */
//@ assigns \nothing;
static uint32_t rank_of(uint32_t bits)
{
    return bits < SIGN_BIT ? SIGN_BIT + bits : SIGN_BIT - (bits - SIGN_BIT);
}

/*@ requires has_tables(t);
    assigns t->starts[0 .. 3 * t->vocabulary - 1];
    ensures \result == MU_OK ==> pieces_fit(t, t->vocabulary); */
static mu_status read_pieces(const mu_tokenizer *t)
{
    size_t at = 4; /* past the length of the longest piece, which is not needed */
    /*@ loop invariant 0 <= token <= t->vocabulary;
        loop invariant at <= t->file_size && pieces_fit(t, token);
        loop assigns token, at, t->starts[0 .. 3 * t->vocabulary - 1]; loop variant t->vocabulary - token; */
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

//@ requires sound_tokenizer(t); assigns t->slots[0 .. 2 * t->vocabulary - 1]; ensures sound_tokenizer(t);
static void fill_slots(const mu_tokenizer *t)
{
    /*@ loop invariant 0 <= slot <= 2 * t->vocabulary;
        loop invariant pieces_fit(t, t->vocabulary);
        loop assigns slot, t->slots[0 .. 2 * t->vocabulary - 1]; loop variant 2 * t->vocabulary - slot; */
    for (size_t slot = 0; slot < 2 * t->vocabulary; slot++)
        t->slots[slot] = (uint32_t)t->vocabulary;
    /*@ loop invariant 0 <= token <= t->vocabulary;
        loop invariant pieces_fit(t, t->vocabulary);
        loop assigns token, t->slots[0 .. 2 * t->vocabulary - 1]; loop variant t->vocabulary - token; */
    for (size_t token = 0; token < t->vocabulary; token++) {
        size_t slot = find_slot(t, t->file + t->starts[token], t->lengths[token]);
        if (t->slots[slot] >= t->vocabulary)
            t->slots[slot] = (uint32_t)token;
    }
}

/*@ requires \valid(tokenizer) && \valid_read(file + (0 .. file_size - 1)) && \valid(tables + (0 .. table_count - 1));
    assigns *tokenizer, tables[0 .. table_count - 1];
    ensures \result == MU_OK ==> sound_tokenizer(tokenizer);
    ensures \result == MU_OK ==> tokenizer->starts == tables;
    ensures \result == MU_OK ==> MU_TOKENIZER_WORDS * tokenizer->vocabulary <= table_count; */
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
//@ requires n >= 1 && \valid_read(text + (0 .. n - 1)); assigns \nothing; ensures 1 <= \result <= n;
static size_t character_size(const uint8_t *text, size_t n)
{
    size_t size = 1;
    //@ loop invariant 1 <= size <= n; loop assigns size; loop variant n - size;
    while (size < n && size < 4 && 0x80 <= text[size] && text[size] < 0xc0)
        size++;
    return size;
}

/* Write the tokens of one character of n >= 1 bytes. Return their number, at most n, or 0 if a byte has no token. */
/*@ requires sound_tokenizer(t) && n >= 1 && \valid_read(character + (0 .. n - 1)) && room_for_words(t, tokens, n);
    assigns tokens[0 .. n - 1];
    ensures \result <= n && all_below(tokens, \result, t->vocabulary); */
static size_t encode_character(const mu_tokenizer *t, const uint8_t *character, size_t n, uint32_t *tokens)
{
    uint32_t whole = find_token(t, character, n);
    if (whole < t->vocabulary) {
        tokens[0] = whole;
        return 1;
    }
    /*@ loop invariant 0 <= i <= n;
        loop invariant all_below(tokens, i, t->vocabulary);
        loop assigns i, tokens[0 .. n - 1]; loop variant n - i; */
    for (size_t i = 0; i < n; i++) {
        uint32_t token = (uint32_t)character[i] + MU_TOKEN_FIRST_BYTE;
        if (token >= t->vocabulary)
            return 0;
        tokens[i] = token;
    }
    return n;
}

/* Write the tokens of a space and of each character. Return their number, at most size + 1, or 0 as above. */
/*@ requires sound_tokenizer(t) && size <= MU_MAX_TEXT && \valid_read(text + (0 .. size - 1));
    requires room_for_words(t, tokens, size + 1);
    assigns tokens[0 .. size];
    ensures \result <= size + 1 && all_below(tokens, \result, t->vocabulary); */
static size_t encode_characters(const mu_tokenizer *t, const uint8_t *text, size_t size, uint32_t *tokens)
{
    uint8_t space = ' ';
    size_t count = encode_character(t, &space, 1, tokens);
    size_t at = 0;
    /*@ loop invariant at <= size && count <= at + 1;
        loop invariant pieces_fit(t, t->vocabulary);
        loop invariant all_below(tokens, count, t->vocabulary);
        loop assigns at, count, tokens[0 .. size]; loop variant size - at; */
    while (at < size && count > 0) {
        size_t n = character_size(text + at, size - at);
        size_t added = encode_character(t, text + at, n, tokens + count);
        count = added == 0 ? 0 : count + added;
        at += n;
    }
    return count;
}

//@ requires sound_tokenizer(t) && left < t->vocabulary && right < t->vocabulary; assigns \nothing;
static uint32_t joined(const mu_tokenizer *t, uint32_t left, uint32_t right)
{
    uint8_t piece[2 * MU_MAX_PIECE];
    size_t left_size = t->lengths[left], right_size = t->lengths[right];
    copy_bytes(piece, t->file + t->starts[left], left_size);
    copy_bytes(piece + left_size, t->file + t->starts[right], right_size);
    return find_token(t, piece, left_size + right_size);
}

/* Return the place of the best of n merges, or n if none is a token. */
/*@ requires has_tables(t) && \valid_read(merges + (0 .. n - 1));
    assigns \nothing;
    ensures \result == n || (\result < n && merges[\result] < t->vocabulary); */
static size_t best_merge(const mu_tokenizer *t, const uint32_t *merges, size_t n)
{
    size_t best = n;
    uint32_t best_rank = 0;
    /*@ loop invariant 0 <= i <= n;
        loop invariant best == n || (best < n && merges[best] < t->vocabulary);
        loop assigns i, best, best_rank; loop variant n - i; */
    for (size_t i = 0; i < n; i++) {
        if (merges[i] < t->vocabulary && t->ranks[merges[i]] > best_rank) {
            best = i;
            best_rank = t->ranks[merges[i]];
        }
    }
    return best;
}

/*@ requires place < n && \valid(words + (0 .. n - 1));
    assigns words[0 .. n - 1];
    ensures \forall integer bound; \old(all_below(words, n, bound)) ==> all_below(words, n, bound); */
static void remove_word(uint32_t *words, size_t n, size_t place)
{
    /*@ loop invariant place <= i < n;
        loop invariant \forall integer bound; all_below{Pre}(words, n, bound) ==> all_below(words, n, bound);
        loop assigns i, words[0 .. n - 1]; loop variant n - i; */
    for (size_t i = place; i + 1 < n; i++)
        words[i] = words[i + 1];
}

/* Merge n >= 1 tokens while any will, and return how many are left. merges[i] is what tokens i and i + 1 join to. */
/*@ requires sound_tokenizer(t) && n >= 1 && room_for_words(t, tokens, n) && room_for_words(t, merges, n);
    requires \separated(tokens + (0 .. n - 1), merges + (0 .. n - 1)) && all_below(tokens, n, t->vocabulary);
    assigns tokens[0 .. n - 1], merges[0 .. n - 1];
    ensures 1 <= \result <= n && all_below(tokens, \result, t->vocabulary); */
static size_t merge_all(const mu_tokenizer *t, uint32_t *tokens, uint32_t *merges, size_t n)
{
    /*@ loop invariant 0 <= i < n;
        loop invariant pieces_fit(t, t->vocabulary);
        loop invariant all_below(tokens, n, t->vocabulary);
        loop assigns i, merges[0 .. n - 1]; loop variant n - i; */
    for (size_t i = 0; i + 1 < n; i++)
        merges[i] = joined(t, tokens[i], tokens[i + 1]);
    /*@ loop invariant 1 <= n <= \at(n, Pre);
        loop invariant pieces_fit(t, t->vocabulary);
        loop invariant all_below(tokens, n, t->vocabulary);
        loop assigns n, tokens[0 .. \at(n, Pre) - 1], merges[0 .. \at(n, Pre) - 1]; loop variant n; */
    while (n > 1) {
        size_t best = best_merge(t, merges, n - 1);
        if (best == n - 1)
            break;
        tokens[best] = merges[best];
        //@ assert pieces_fit(t, t->vocabulary);
        //@ assert all_below(tokens, n, t->vocabulary);
        remove_word(tokens, n, best + 1);
        //@ assert pieces_fit(t, t->vocabulary);
        remove_word(merges, n - 1, best);
        n--;
        //@ assert pieces_fit(t, t->vocabulary);
        //@ assert all_below(tokens, n, t->vocabulary);
        if (best > 0)
            merges[best - 1] = joined(t, tokens[best - 1], tokens[best]);
        //@ assert sound_tokenizer(t) && all_below(tokens, n, t->vocabulary);
        if (best + 1 < n)
            merges[best] = joined(t, tokens[best], tokens[best + 1]);
    }
    return n;
}

/*@ requires sound_tokenizer(tokenizer) && \valid_read(text + (0 .. size - 1));
    requires room_for_words(tokenizer, tokens, capacity) && room_for_words(tokenizer, merges, capacity);
    requires \separated(tokens + (0 .. capacity - 1), merges + (0 .. capacity - 1));
    requires \valid(count) && \separated(count, tokenizer);
    assigns *count, tokens[0 .. capacity - 1], merges[0 .. capacity - 1];
    ensures \result == MU_OK ==> 1 <= *count <= capacity; */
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
//@ assigns \nothing; ensures 0 <= \result <= 16;
static int digit_value(uint8_t c)
{
    if ('0' <= c && c <= '9')
        return c - '0';
    if ('A' <= c && c <= 'F')
        return c - 'A' + 10;
    return 'a' <= c && c <= 'f' ? c - 'a' + 10 : 16;
}

//@ requires \valid_read(piece + (0 .. n - 1)); assigns \nothing; ensures \result != 0 ==> n == 6;
static bool names_a_byte(const uint8_t *piece, size_t n)
{
    return n == 6 && piece[0] == '<' && piece[1] == '0' && piece[2] == 'x' && digit_value(piece[3]) < 16 &&
           digit_value(piece[4]) < 16 && piece[5] == '>';
}

/*@ requires sound_tokenizer(tokenizer) && \valid(out + (0 .. MU_MAX_PIECE - 1)) && \valid(size);
    assigns *size, out[0 .. MU_MAX_PIECE - 1];
    ensures \result == MU_OK ==> *size <= MU_MAX_PIECE; */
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
