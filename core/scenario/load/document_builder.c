/* Follows the chain of `extends`, merges it from the last base, and applies the variant and the overrides. */
#include "core/scenario/load/document_builder.h"

#include "core/base/file_status.h"
#include "core/json/accessors.h"
#include "core/json/merge.h"
#include "core/json/override.h"
#include "core/json/source_location.h"
#include "core/scenario/load/input_files.h"
#include "core/scenario/variants.h"

static constexpr int MAX_BASES = 8;
static_assert((int64_t)(MAX_BASES + 1) * ((FILE_MAX_MIB << 20) + 1) < INT32_MAX, "source locations must fit an int");

/* The keys that describe one file, and that a file which extends it does not inherit. */
static const char *const local_keys[] = {"$schema", "description", "abstract", "extends", "variants"};

/* Precedes reading, so that a file in a newer format is rejected for its version and not for an unknown key. */
static bool check_version(const json_document *file, error_info *error) {
    const cJSON *version = json_get_member(file->root, "version");
    if (!cJSON_IsNumber(version) || version->valuedouble < SCENARIO_VERSION + 1) return true;
    return json_report_error(
        file, version, error,
        "this scenario is in format version %g, and this fogsim reads up to version %d; upgrade fogsim",
        version->valuedouble, SCENARIO_VERSION);
}

/* Returns true if `file`, which has just been parsed, may be a scenario. */
static bool check_format(const json_document *file, error_info *error) {
    if (!file->root || !json_should_continue(file, error)) return false;
    const char *level_format = scenario_detect_level_format(file->root);
    if (!level_format) return check_version(file, error);
    return json_report_error(file, file->root, error,
                             "this is %s, not a scenario; a scenario names its map in \"map.file\"", level_format);
}

/* Fails at `extends`, a node of `file`, if adding `base_path` makes the chain cyclic or too long. */
static bool check_chain(const load_context *context, const json_document *file, const cJSON *extends,
                        const char *base_path) {
    string_buffer chain = {};
    int base_count = 0;
    bool is_cycle = false;
    for (const json_document *link = context->document; link; link = link->base, base_count++) {
        string_buffer_append(&chain, " → ", "%s", link->name);
        is_cycle |= path_is_same_file(link->name, base_path);
    }
    string_buffer_append(&chain, " → ", "%s", base_path);
    if (is_cycle) return json_report_error(file, extends, context->error, "these files form a cycle: %s", chain.text);
    return base_count <= MAX_BASES ||
           json_report_error(file, extends, context->error, "the chain is over the limit of %d bases: %s", MAX_BASES,
                             chain.text);
}

/* Parses the file that `extends` names into `file->base`. */
static bool read_base(const load_context *context, json_document *file, const cJSON *extends) {
    if (!cJSON_IsString(extends) || !*extends->valuestring)
        return json_report_error(file, extends, context->error, "expected the path of one scenario file, found %s",
                                 json_describe_value(extends).text);
    const char *path = input_files_locate(context, extends);
    if (!check_chain(context, file, extends, path)) return false;
    file_contents contents;
    error_info cause = {};
    if (!file_read(path, &contents, &cause)) return json_propagate_error(file, extends, context->error, &cause);
    json_document *base = MEM_NEW(json_document, 1);
    *base = (json_document){.name = path,
                            .source = contents,
                            .diagnostics = file->diagnostics,
                            .first_location = file->first_location + (int)file->source.size + 1};
    file->base = base;
    json_parse_source(base, context->error);
    if (!check_format(base, context->error)) return false;
    return cJSON_IsObject(base->root) ||
           json_report_error(base, base->root, context->error, "expected an object, found %s",
                             json_describe_value(base->root).text);
}

static void remove_key(json_document *file, const char *key) {
    while (json_get_member(file->root, key))
        json_discard_node(file, cJSON_DetachItemFromObjectCaseSensitive(file->root, key));
}

/* Merges the bases of `file` into it, recursively. */
static bool merge_bases(const load_context *context, json_document *file) {
    const cJSON *extends = json_get_member(file->root, "extends");
    if (!extends) return true;
    if (!read_base(context, file, extends) || !merge_bases(context, file->base)) return false;
    for (int i = 0; i < COUNT_OF(local_keys); i++) remove_key(file->base, local_keys[i]);
    json_merge_base(file, &scenario_spec_type);
    return true;
}

static bool apply_variant(const load_context *context, json_document *document, const variant_table *table,
                          const char *selector) {
    error_info cause = {};
    const int index = variant_table_find(table, selector, document->name, &cause);
    if (index < 0) return json_report_file_error(document, &cause, context->error);
    for (int axis = 0; axis < table->axes.count; axis++)
        override_apply_value(document, &scenario_spec_type, table->axes.items[axis].member,
                             variant_table_get_value(table, index, axis)->node, context->error);
    return true;
}

static void apply_overrides(json_document *document, const scenario_source *source, error_info *error) {
    override_apply_all(document, &scenario_spec_type, source->overrides, source->override_count, error);
    for (int i = 0; i < source->override_count; i++) {
        const char *message = scenario_check_override_path(source->overrides[i]);
        if (message) json_report_override_error(document, i, error, message);
    }
}

/* Removes `variants` from the root, and records its range of source locations. */
static void detach_variants(json_document *document) {
    const cJSON *variants = json_get_member(document->root, "variants");
    if (!variants) return;
    document->variant_range.begin = (int)json_get_source_location(variants);
    document->variant_range.end =
        variants->next ? (int)json_get_source_location(variants->next) : (int)document->source.size;
    remove_key(document, "variants");
}

bool load_build_document(const load_context *context, const scenario_source *source, const char *variant,
                         json_document *document, int *variant_count) {
    if (context->files->observe && !source->text) context->files->observe(source->path);
    json_read(document, source->text, context->error);
    if (!check_format(document, context->error)) return false;
    if (!cJSON_IsObject(document->root)) return true; /* The reader reports it. */
    variant_table table;
    const bool has_table = variant_table_read(&table, document, context->error);
    *variant_count = table.count;
    detach_variants(document);
    bool is_readable = load_should_continue(context) && merge_bases(context, document);
    remove_key(document, "extends");
    if (is_readable && variant) is_readable = has_table && apply_variant(context, document, &table, variant);
    variant_table_free(&table);
    if (!is_readable) return false;
    apply_overrides(document, source, context->error);
    return check_version(document, context->error);
}
