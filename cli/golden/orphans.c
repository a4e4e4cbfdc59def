/* Lists the unused files in the golden directory, and classifies each by its manifest and its owner. */
#include "cli/golden/orphans.h"

#include "cli/output/output_directory.h"
#include "core/base/file.h"

#include <string.h>
#include <xxhash.h>

/* The 128-bit hashes of the images that a manifest lists. They are computed only if a file may be a copy of one. */
typedef struct {
    VEC(XXH128_hash_t) hashes; /* Sorted. */
    bool is_loaded;
} image_index;

static bool hash_file(const char *path, XXH128_hash_t *hash) {
    file_contents file = {};
    if (!file_read(path, &file, &(error_info){})) return false;
    *hash = XXH3_128bits(file.bytes, file.size);
    mem_free(file.bytes);
    return true;
}

static void load_index(image_index *index, const scenario_suite *suite, const char *name,
                       const golden_manifest *manifest) {
    for (int i = 0; i < manifest->entries.count; i++) {
        XXH128_hash_t hash;
        const file_path path = suite_get_golden_path(suite, name, manifest->entries.items[i].frame);
        if (hash_file(path.text, &hash)) VEC_PUSH(index->hashes, hash);
    }
    VEC_SORT(index->hashes, XXH128_cmp);
    index->is_loaded = true;
}

/* Returns true if `manifest` is or lists `candidate`, or lists an image with the same contents. */
static bool is_written_by_fogsim(const scenario_suite *suite, const orphan_file *candidate,
                                 const golden_manifest *manifest, image_index *index) {
    if (candidate->frame == 0) return manifest->version > 0;
    if (manifest_get_snapshot(manifest, candidate->frame)) return true;
    if (!index->is_loaded) load_index(index, suite, candidate->owner, manifest);
    XXH128_hash_t hash;
    return index->hashes.count > 0 && hash_file(candidate->path, &hash) &&
           bsearch(&hash, index->hashes.items, (size_t)index->hashes.count, sizeof hash, XXH128_cmp);
}

/* Returns the owner of the goldens called `name`, for which the suite has no scenario. */
static golden_owner find_missing_owner(const scenario_suite *suite, const char *name, const golden_manifest *manifest) {
    if (ownership_is_orphaned(suite, name, manifest)) return OWNER_THIS_SCENARIO;
    if (*manifest->scenario_path.text || !suite_covers_name(suite, name)) return OWNER_OTHER_SCENARIO;
    return path_exists(ownership_get_owner_path(suite, name, manifest).text) ? OWNER_OTHER_SCENARIO : OWNER_UNKNOWN;
}

/* Appends to `orphans` those of `candidates`, which share a directory, that may belong to the suite. */
static void classify_directory(const scenario_suite *suite, const golden_owner *owners, const orphan_file *candidates,
                               int count, orphan_list *orphans) {
    const char *name = candidates->owner;
    const int entry_index = suite_find_entry(suite, name);
    golden_manifest manifest;
    golden_owner owner = OWNER_OTHER_SCENARIO; /* A newer manifest is never touched. */
    if (manifest_read(&manifest, suite_get_golden_directory(suite, name).text, &(error_info){}))
        owner = entry_index >= 0 ? owners[entry_index] : find_missing_owner(suite, name, &manifest);
    image_index index = {};
    for (int i = 0; i < count && owner != OWNER_OTHER_SCENARIO; i++) {
        orphan_file candidate = candidates[i];
        if (is_written_by_fogsim(suite, &candidate, &manifest, &index)) {
            candidate.status = owner == OWNER_THIS_SCENARIO ? ORPHAN_PRUNABLE : ORPHAN_OWNER_UNKNOWN;
            VEC_PUSH(*orphans, candidate);
        } else if (candidate.frame > 0) {
            candidate.status = ORPHAN_UNLISTED;
            VEC_PUSH(*orphans, candidate);
        }
    }
    mem_free(index.hashes.items);
    manifest_free(&manifest);
}

static bool is_unused(const scenario_suite *suite, const char *name, int frame) {
    const int index = suite_find_entry(suite, name);
    if (index < 0) {
        const bool has_coverage =
            suite->search.directories.count > 0 || scenario_search_find_complete_file(&suite->search, name) ||
            scenario_search_find_complete_file(&suite->search, scenario_search_get_variant_parent(name).text);
        return has_coverage && !suite_is_in_other_shard(suite, name);
    }
    const suite_entry *entry = &suite->entries.items[index];
    if (entry->has_error) return false;
    return frame ? suite_find_frame_index(entry, frame) < 0 : !entry->has_digest;
}

static int compare_orphans(const void *first, const void *second) {
    const orphan_file *left = first;
    const orphan_file *right = second;
    const int order = strcmp(left->owner, right->owner);
    return order ? order : strcmp(left->path, right->path);
}

static void list_candidates(scenario_suite *suite, orphan_list *candidates, error_info *error) {
    path_list files = {};
    if (path_exists(suite->golden_directory))
        path_list_files_recursive(suite->golden_directory, &suite->arena, &files, error);
    for (int i = 0; i < files.count; i++) {
        const char *file = files.items[i];
        const char *file_name = path_get_basename(file);
        const int frame = output_directory_parse_frame_name(file_name, LAYER_COLOR);
        if (file_name == file || (!frame && strcmp(file_name, MANIFEST_FILE_NAME) != 0)) continue;
        const file_path name = path_format("%.*s", (int)(file_name - file) - 1, file);
        if (!is_unused(suite, name.text, frame)) continue;
        const orphan_file candidate = {
            .path = arena_copy_string(&suite->arena, path_join(suite->golden_directory, file).text),
            .owner = arena_copy_string(&suite->arena, name.text),
            .frame = frame};
        VEC_PUSH(*candidates, candidate);
    }
    mem_free(files.items);
    VEC_SORT(*candidates, compare_orphans);
}

bool orphans_find(scenario_suite *suite, const golden_owner *owners, orphan_list *orphans, error_info *error) {
    /* An error, such as a misspelt "variants", may be the reason why a file lacks a case. */
    for (int i = 0; i < suite->entries.count; i++) {
        const suite_entry *entry = &suite->entries.items[i];
        if (entry->has_error) scenario_search_mark_file_incomplete(&suite->search, entry->name, entry->variant);
    }
    orphan_list candidates = {};
    list_candidates(suite, &candidates, error);
    for (int first = 0; first < candidates.count;) {
        const int count = orphans_count_siblings(&candidates, first);
        classify_directory(suite, owners, &candidates.items[first], count, orphans);
        first += count;
    }
    mem_free(candidates.items);
    return error_is_none(error);
}

int orphans_count_siblings(const orphan_list *orphans, int first_index) {
    int end = first_index + 1;
    while (end < orphans->count && strcmp(orphans->items[end].owner, orphans->items[first_index].owner) == 0) end++;
    return end - first_index;
}

const char *orphans_describe_status(orphan_status status) {
    if (status == ORPHAN_UNLISTED) return "no manifest says that fogsim wrote it, so remove it manually";
    return "its manifest does not show that it belongs to this suite, so approve the scenario that it belongs to, or "
           "remove it manually if that scenario no longer exists";
}
