/* A log of all errors in one document, for a load that continues after the first.
 *
 * Such a load suppresses cascading errors. The reader treats a misspelt key as the intended one, and leaves an invalid
 * field at its default and marks it here. Later checks skip whatever depends on a marked field. */
#pragma once

#include "core/base/error.h"
#include "core/base/memory.h"

#include <stdint.h>

constexpr int DIAGNOSTICS_MAX_ENTRIES = 1000;

typedef struct {
    const void *node;        /* The identity of a JSON node, or null. It is only compared, and only during the load. */
    int64_t source_location; /* The sort key. */
    error_info error;
} diagnostic_entry;

/* A key of a JSON object that failed validation. */
typedef struct {
    const void *object;
    const char *key; /* Null for every key. */
} invalid_field;

/* A zeroed log is empty. */
typedef struct {
    VEC(diagnostic_entry) entries; /* Sorted by source location. */
    VEC(invalid_field) invalid_fields;
    bool is_full; /* The load stopped early, so the document may have more errors. */
} diagnostic_log;

void diagnostics_free(diagnostic_log *log);

/* In the functions below, `log` is null for a load that stops at the first error. */

/* Locating an error takes a pass over the document, so the log's capacity decreases with `document_size` in bytes. */
void diagnostics_add_entry(diagnostic_log *log, const diagnostic_entry *entry, size_t document_size);
bool diagnostics_has_entry(const diagnostic_log *log, const void *node);

void diagnostics_mark_invalid_field(diagnostic_log *log, const void *object, const char *key);
/* Returns true if `key` of `object` failed validation. A null `key` matches any key. */
bool diagnostics_has_invalid_field(const diagnostic_log *log, const void *object, const char *key);
