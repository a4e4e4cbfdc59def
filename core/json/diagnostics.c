/* An insertion-sorted error log with linear lookup. */
#include "core/json/diagnostics.h"

#include <string.h>

static constexpr size_t MAX_SCANNED_BYTES = 1 << 29;

void diagnostics_free(diagnostic_log *log) {
    mem_free(log->entries.items);
    mem_free(log->invalid_fields.items);
}

void diagnostics_add_entry(diagnostic_log *log, const diagnostic_entry *entry, size_t document_size) {
    if (!log || log->is_full) return;
    int index = VEC_PUSH(log->entries, *entry);
    for (; index > 0 && log->entries.items[index - 1].source_location > entry->source_location; index--)
        log->entries.items[index] = log->entries.items[index - 1];
    log->entries.items[index] = *entry;
    log->is_full =
        log->entries.count == DIAGNOSTICS_MAX_ENTRIES || (size_t)log->entries.count * document_size > MAX_SCANNED_BYTES;
}

bool diagnostics_has_entry(const diagnostic_log *log, const void *node) {
    for (int i = 0; log && i < log->entries.count; i++)
        if (log->entries.items[i].node == node) return true;
    return false;
}

void diagnostics_mark_invalid_field(diagnostic_log *log, const void *object, const char *key) {
    if (log) VEC_PUSH(log->invalid_fields, (invalid_field){object, key});
}

bool diagnostics_has_invalid_field(const diagnostic_log *log, const void *object, const char *key) {
    for (int i = 0; log && i < log->invalid_fields.count; i++) {
        const invalid_field *field = &log->invalid_fields.items[i];
        if (field->object == object && (!key || !field->key || strcmp(field->key, key) == 0)) return true;
    }
    return false;
}
