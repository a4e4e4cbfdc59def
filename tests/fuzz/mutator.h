/* Structure-aware mutators, which keep an input syntactically valid so that it exercises the code after the parser. */
#pragma once

#include "tests/support/rng.h"

#include <stddef.h>

typedef struct {
    char text[400];
} generated_override;

/* Returns a random PATH=VALUE override from the field tables. Numbers are biased toward the limits of their range. */
generated_override mutator_generate_override(rng_state *rng);

/* Mutates one JSON value of `data`, or falls back to LLVMFuzzerMutate. Returns the new size. */
size_t mutator_mutate_json(uint8_t *data, size_t size, size_t max_size, rng_state *rng);
/* Like mutator_mutate_json, but applies a generated override with probability 0.5. */
size_t mutator_mutate_scenario(uint8_t *data, size_t size, size_t max_size, rng_state *rng);
