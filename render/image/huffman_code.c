/* Canonical Huffman codes (RFC 1951, section 3.2.2) by van Leeuwen's two-queue method. The length limit is met by
 * raising the smallest weights until the tree is shallow enough. */
#include "render/image/huffman_code.h"

#include "core/base/memory.h"
#include "core/math/scalar.h"

#include <assert.h>

static constexpr int MAX_NODE_COUNT = 2 * HUFFMAN_MAX_SYMBOL_COUNT - 1;

typedef struct {
    uint32_t frequency;
    int symbol;
} huffman_leaf;

static int compare_leaves(const void *first, const void *second) {
    const huffman_leaf *a = first, *b = second;
    if (a->frequency != b->frequency) return THREE_WAY_COMPARE(a->frequency, b->frequency);
    return THREE_WAY_COMPARE(a->symbol, b->symbol);
}

/* Sets `lengths` from the sorted `leaves`, each weighted at least `min_weight`. Returns the maximum length. */
static int compute_lengths(const huffman_leaf *leaves, int leaf_count, uint64_t min_weight, uint8_t *lengths) {
    assert(leaf_count >= 2 && leaf_count <= HUFFMAN_MAX_SYMBOL_COUNT);
    uint64_t weights[MAX_NODE_COUNT] = {};
    int parents[MAX_NODE_COUNT] = {}, depths[MAX_NODE_COUNT] = {};
    for (int i = 0; i < leaf_count; i++) weights[i] = MAX(leaves[i].frequency, min_weight);
    const int root = 2 * leaf_count - 2;
    int next_leaf = 0, next_internal = leaf_count;
    for (int node = leaf_count; node <= root; node++) {
        for (int i = 0; i < 2; i++) {
            const bool is_leaf =
                next_leaf < leaf_count && (next_internal == node || weights[next_leaf] <= weights[next_internal]);
            const int child = is_leaf ? next_leaf : next_internal;
            next_leaf += is_leaf;
            next_internal += !is_leaf;
            weights[node] += weights[child];
            parents[child] = node;
        }
    }
    for (int node = root - 1; node >= 0; node--) depths[node] = depths[parents[node]] + 1;
    int max_length = 0;
    for (int i = 0; i < leaf_count; i++) {
        lengths[leaves[i].symbol] = (uint8_t)depths[i];
        max_length = MAX(max_length, depths[i]);
    }
    return max_length;
}

static uint16_t reverse_bits(unsigned bits, int bit_count) {
    unsigned reversed = 0;
    for (int i = 0; i < bit_count; i++) reversed = reversed << 1 | (bits >> i & 1);
    return (uint16_t)reversed;
}

static void assign_codewords(huffman_code *code, int symbol_count, int max_length) {
    unsigned next_codeword = 0;
    for (int length = 1; length <= max_length; length++) {
        for (int symbol = 0; symbol < symbol_count; symbol++) {
            if (code->lengths[symbol] != length) continue;
            code->codewords[symbol] = reverse_bits(next_codeword, length);
            next_codeword++;
        }
        next_codeword <<= 1;
    }
}

huffman_code huffman_build_code(const uint32_t *frequencies, int symbol_count, int max_length) {
    huffman_leaf leaves[HUFFMAN_MAX_SYMBOL_COUNT];
    uint64_t total_frequency = 0;
    for (int symbol = 0; symbol < symbol_count; symbol++) {
        leaves[symbol] = (huffman_leaf){frequencies[symbol], symbol};
        total_frequency += frequencies[symbol];
    }
    mem_sort(leaves, symbol_count, sizeof *leaves, compare_leaves);
    huffman_code code = {};
    uint64_t min_weight = 1 + (total_frequency >> max_length);
    while (compute_lengths(leaves, symbol_count, min_weight, code.lengths) > max_length) min_weight *= 2;
    assign_codewords(&code, symbol_count, max_length);
    return code;
}
