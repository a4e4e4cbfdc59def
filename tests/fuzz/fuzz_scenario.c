/* Fuzz target for a scenario file: parsing, source offsets, loading and simulation. */
#include "core/json/document.h"
#include "core/json/lexer.h"
#include "core/scenario/variants.h"
#include "tests/fuzz/harness.h"
#include "tests/fuzz/mutator.h"

#include <string.h>

#define SCENARIO_PATH "scenarios/input.json"

/* Checks recursively that the token at the source offset of `node` is its key or, without a key, the start of its
 * value. */
static void check_source_offsets(const json_document *document, const cJSON *node) {
    const json_token token = lexer_read_token(document->source.bytes + node->valueint);
    cJSON *parsed =
        token.kind == TOKEN_OPEN ? nullptr : cJSON_ParseWithLength(token.start, (size_t)(token.end - token.start));
    const bool matches = node->string ? parsed && parsed->valuestring && strcmp(parsed->valuestring, node->string) == 0
                         : parsed     ? parsed->type == node->type && parsed->valuedouble == node->valuedouble
                                      : *token.start == (cJSON_IsArray(node) ? '[' : '{');
    fuzz_assert(matches, "the node's token at its source offset", token.start);
    cJSON_Delete(parsed);
    for (const cJSON *child = node->child; child; child = child->next) check_source_offsets(document, child);
}

static void run_last_variant(const json_document *document) {
    variant_table variants;
    if (variant_table_read(&variants, document, &(error_info){}) && variants.count > 0)
        fuzz_run_variant(&(scenario_source){.path = SCENARIO_PATH},
                         variant_table_format_name(&variants, variants.count - 1).text);
    variant_table_free(&variants);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_mock_file(SCENARIO_PATH, data, size);
    json_document document;
    if (json_load(&document, SCENARIO_PATH, &(error_info){})) {
        check_source_offsets(&document, document.root);
        run_last_variant(&document);
    }
    json_free(&document);
    fuzz_run_scenario(&(scenario_source){.path = SCENARIO_PATH});
    return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed) {
    return mutator_mutate_scenario(data, size, max_size, &(rng_state){.seed = seed});
}
