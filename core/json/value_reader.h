/* Reads and range-checks the leaves of a field table: scalars, colors, enums and numeric tuples. */
#pragma once

#include "core/json/field_reader.h"

/* `field` gives the range, and `type` is its type or that of an item in it. */
[[nodiscard]] bool value_reader_read_leaf(const field_reader *reader, const field_descriptor *field,
                                          const field_type *type, const cJSON *node, void *out);

/* Reports an error and returns false unless `node` is a string. */
bool value_reader_check_string(const field_reader *reader, const cJSON *node);

/* Reports "expected `expected`, found ..." at `node`. Returns false. */
bool value_reader_report_expected(const field_reader *reader, const cJSON *node, const char *expected);
/* As value_reader_report_expected, with the alternative forms of `type` appended to `expected`. */
bool value_reader_report_expected_syntax(const field_reader *reader, const cJSON *node, const field_type *type,
                                         const char *expected);
