/* A recursive comparison of two JSON snapshots that lists the changed values of each section. */
#include "cli/golden/snapshot_diff.h"

#include "cli/base/json_summary.h"
#include "core/json/accessors.h"
#include "core/snapshot/json_builder.h"
#include "core/snapshot/snapshot.h"

#include <float.h>
#include <string.h>

static constexpr int MAX_LISTED_CHANGES = 5; /* For each section. */

cJSON *snapshot_diff_capture_state(const sim_state *sim) {
    cJSON *snapshot = snapshot_create(sim, false);
    cJSON *state = json_builder_copy_round_trip(snapshot);
    cJSON_Delete(snapshot);
    return state;
}

typedef struct {
    string_buffer message;
    int count;
} change_list;

/* Formats "old → new" with enough significant digits to distinguish the two values. */
static string_buffer format_change(const cJSON *expected, const cJSON *actual) {
    constexpr int MIN_DIGITS = 8;
    constexpr int DIGIT_STEP = 3;
    for (int digits = MIN_DIGITS;; digits += DIGIT_STEP) {
        const string_buffer old_text = json_summary_format(expected, digits);
        const string_buffer new_text = json_summary_format(actual, digits);
        if (digits >= DBL_DECIMAL_DIG || strcmp(old_text.text, new_text.text) != 0)
            return string_buffer_format("%s → %s", old_text.text, new_text.text);
    }
}

static void list_changes(change_list *changes, const char *path, const cJSON *expected, const cJSON *actual) {
    if (cJSON_IsObject(expected) && cJSON_IsObject(actual)) {
        for (const cJSON *member = actual->child; member; member = member->next)
            list_changes(changes, string_buffer_format("%s%s%s", path, *path ? "." : "", member->string).text,
                         json_get_member(expected, member->string), member);
    } else if (expected && !cJSON_Compare(expected, actual, true)) {
        changes->count++;
        if (changes->count > MAX_LISTED_CHANGES) return;
        string_buffer_append(&changes->message, ", ", "%s%s%s", path, *path ? " " : "",
                             format_change(expected, actual).text);
    }
}

static change_list list_section_changes(const cJSON *expected, const cJSON *actual, const char *name) {
    change_list changes = {};
    if (json_get_member(actual, name))
        list_changes(&changes, "", json_get_member(expected, name), json_get_member(actual, name));
    if (changes.count > MAX_LISTED_CHANGES)
        string_buffer_append(&changes.message, " ", "and %d more", changes.count - MAX_LISTED_CHANGES);
    return changes;
}

string_buffer snapshot_diff_format_changes(const cJSON *expected, const cJSON *actual) {
    const cJSON *old_hashes = json_get_member(expected, "hash");
    const cJSON *new_hashes = json_get_member(actual, "hash");
    const cJSON *item;
    string_buffer message = {};
    cJSON_ArrayForEach(item, actual) {
        if (item == new_hashes || strcmp(item->string, "version") == 0) continue;
        const change_list changes = list_section_changes(expected, actual, item->string);
        if (changes.count) string_buffer_append(&message, "; ", "%s: %s", item->string, changes.message.text);
    }
    cJSON_ArrayForEach(item, new_hashes) {
        const char *old_hash = json_get_string(old_hashes, item->string);
        const char *new_hash = json_get_string(new_hashes, item->string);
        if (!*old_hash) {
            string_buffer_append(&message, "; ", "%s: off → on", item->string);
        } else if (strcmp(old_hash, new_hash) != 0 && !list_section_changes(expected, actual, item->string).count) {
            string_buffer_append(&message, "; ", "%s: hash %.16s → %s", item->string, old_hash, new_hash);
        }
    }
    cJSON_ArrayForEach(item, old_hashes) {
        if (item->string && !json_get_member(new_hashes, item->string))
            string_buffer_append(&message, "; ", "%s: on → off", item->string);
    }
    return message;
}

bool snapshot_diff_matches_except_weather_hash(const cJSON *expected, const cJSON *actual) {
    cJSON *patched = cJSON_Duplicate(actual, true);
    cJSON *hash = cJSON_GetObjectItemCaseSensitive(cJSON_GetObjectItemCaseSensitive(patched, "hash"), "weather");
    if (hash) cJSON_SetValuestring(hash, json_get_string(json_get_member(expected, "hash"), "weather"));
    const bool matches = !*snapshot_diff_format_changes(expected, patched).text;
    cJSON_Delete(patched);
    return matches;
}
