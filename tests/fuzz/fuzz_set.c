/* Fuzz target for --set. Each input line is one PATH=VALUE override of a scenario that enables every system. */
#include "tests/fuzz/harness.h"
#include "tests/fuzz/mutator.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = fuzz_copy_string(data, size), *remaining = text;
    VEC(const char *) overrides = {};
    while (remaining && *remaining) VEC_PUSH(overrides, strsep(&remaining, "\n"));
    file_contents base = {};
    fuzz_assert(file_read("tests/fixtures/everything.json", &base, &(error_info){}), "a readable fixture",
                "tests/fixtures/everything.json");
    fuzz_run_scenario(&(scenario_source){"scenarios/input.json", base.bytes, overrides.items, overrides.count});
    free(base.bytes);
    free(overrides.items);
    free(text);
    return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed) {
    rng_state rng = {.seed = seed};
    const generated_override override = mutator_generate_override(&rng);
    const size_t length = strlen(override.text);
    if (rng_next_unit(&rng) < 0.5 || size + length >= max_size) return LLVMFuzzerMutate(data, size, max_size);
    if (size > 0 && data[size - 1] != '\n') data[size++] = '\n';
    memcpy(data + size, override.text, length);
    return size + length;
}
