/* Optimal string alignment (restricted Damerau-Levenshtein) distance. */
#include "core/base/suggestion.h"

#include "core/base/numeric.h"

#include <ctype.h>
#include <string.h>

static constexpr size_t MAX_NAME_SIZE = 48;
static constexpr size_t MIN_SUBSTRING_SIZE = 4;

static bool is_same_letter(char first, char second) {
    return tolower((unsigned char)first) == tolower((unsigned char)second);
}

/* Counts insertions, deletions, substitutions and adjacent transpositions, ignoring case. */
static size_t compute_edit_distance(const char *first, size_t first_size, const char *second, size_t second_size) {
    size_t cost[MAX_NAME_SIZE + 1][MAX_NAME_SIZE + 1];
    for (size_t i = 0; i <= first_size; i++) {
        for (size_t j = 0; j <= second_size; j++) {
            size_t best = i + j;
            if (i > 0 && j > 0) {
                best = MIN(cost[i - 1][j], cost[i][j - 1]) + 1;
                best = MIN(best, cost[i - 1][j - 1] + !is_same_letter(first[i - 1], second[j - 1]));
            }
            if (i > 1 && j > 1 && is_same_letter(first[i - 1], second[j - 2]) &&
                is_same_letter(first[i - 2], second[j - 1]))
                best = MIN(best, cost[i - 2][j - 2] + 1);
            cost[i][j] = best;
        }
    }
    return cost[first_size][second_size];
}

void suggestion_add_candidate(name_suggestion *suggestion, const char *name) {
    const size_t input_size = strlen(suggestion->input), name_size = strlen(name);
    if (input_size > MAX_NAME_SIZE || name_size > MAX_NAME_SIZE) return;
    const size_t distance = compute_edit_distance(suggestion->input, input_size, name, name_size);
    const bool is_substring = MIN(input_size, name_size) >= MIN_SUBSTRING_SIZE &&
                              (strstr(name, suggestion->input) || strstr(suggestion->input, name));
    if (distance > (input_size + 1) / 3 && !is_substring) return;
    if (!suggestion->best_match || distance < suggestion->edit_distance)
        *suggestion = (name_suggestion){suggestion->input, name, distance};
}
