/* Deletes orphaned goldens. Images are removed before their manifest entries, which are the proof that fogsim wrote
 * them. An interrupted prune can therefore be repeated. */
#include "cli/golden/prune.h"

#include "cli/output/file_operations.h"
#include "cli/platform/interrupt.h"

#include <string.h>
#include <unistd.h>

static void remove_empty_directories(const scenario_suite *suite, const char *name) {
    file_path directory = path_format("%s", name);
    while (rmdir(suite_get_golden_directory(suite, directory.text).text) == 0 && strchr(directory.text, '/'))
        *strrchr(directory.text, '/') = '\0';
}

/* Removes the manifest entries that `entry` does not ask for and whose images do not exist. */
static void update_manifest(const scenario_suite *suite, const suite_entry *entry, error_info *error) {
    golden_manifest manifest;
    manifest_read(&manifest, suite_get_golden_directory(suite, entry->name).text, error);
    bool has_changed = false;
    for (int i = 0; i < manifest.entries.count; i++) {
        const int frame = manifest.entries.items[i].frame;
        if (suite_find_frame_index(entry, frame) >= 0) continue;
        if (path_exists(suite_get_golden_path(suite, entry->name, frame).text)) continue;
        manifest_remove_frame(&manifest, frame);
        has_changed = true;
    }
    if (has_changed) manifest_write(&manifest, error);
    manifest_free(&manifest);
}

int prune_directory(const scenario_suite *suite, const orphan_file *orphans, int orphan_count, error_info *error) {
    int removed_count = 0;
    for (int i = 0; i < orphan_count; i++) {
        if (orphans[i].status != ORPHAN_PRUNABLE) continue;
        if (!interrupt_check_pending(error) || !file_remove(orphans[i].path, error)) return removed_count;
        printf("Removed %s\n", orphans[i].path);
        removed_count++;
    }
    if (removed_count == 0) return 0;
    const int index = suite_find_entry(suite, orphans->owner);
    if (index >= 0) update_manifest(suite, &suite->entries.items[index], error);
    remove_empty_directories(suite, orphans->owner);
    return removed_count;
}
