/* Run-time selection of the instruction set for code that is compiled at several vector widths. */
#pragma once

/* From narrowest to widest. */
typedef enum { INSTRUCTION_SET_BASELINE, INSTRUCTION_SET_AVX2, INSTRUCTION_SET_AVX512 } instruction_set;

/* Returns the value of FOGSIM_SIMD that selects `set`. */
const char *instruction_set_get_name(instruction_set set);
/* Stores in `set` the one that the environment variable FOGSIM_SIMD names, or by default the widest that the CPU
 * supports. Returns false, and stores the baseline, if the variable names none that the CPU supports. */
bool instruction_set_select(instruction_set *set);
