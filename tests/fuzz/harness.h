/* Declarations shared by the libFuzzer targets, whose working directory must be the repository root. */
#pragma once

#include "core/sim/sim.h"

/* The libFuzzer interface. Every target defines the first function, and may define the second. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size);

/* Makes file_read return `data` for `path`. It rejects every other path outside scenarios/ and tests/fixtures/. */
void fuzz_mock_file(const char *path, const uint8_t *data, size_t size);
/* Returns a null-terminated copy of `data`. The caller frees it. */
char *fuzz_copy_string(const uint8_t *data, size_t size);

/* Prints `message` and `detail` and aborts if `condition` is false. */
void fuzz_assert(bool condition, const char *message, const char *detail);

/* Loads `variant` of a scenario, or its own values if that is null. If it is valid, simulates a few frames. */
void fuzz_run_variant(const scenario_source *source, const char *variant);

static inline void fuzz_run_scenario(const scenario_source *source) {
    fuzz_run_variant(source, nullptr);
}
