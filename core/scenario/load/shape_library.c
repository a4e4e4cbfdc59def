/* Validates the prefab graph by memoised depth-first search, which finds cycles, nesting depths and part counts. */
#include "core/scenario/load/shape_library.h"

#include "core/base/string_util.h"
#include "core/scenario/load/loaded_map.h"

#include <strings.h>

static const char builtin_prefabs_json[] = {
#embed "prefabs.json"
    , '\0'};

static constexpr int MAX_PREFAB_DEPTH = 8;
static constexpr int MAX_PROFILE_POINTS = 1000;

/* Indexed by solid_kind. */
static const char *const primitive_names[] = {"box", "wedge", "cylinder", "cone", "sphere", "lathe"};

typedef struct {
    const char *name; /* First, for string_compare_indirect. */
    const object_spec *spec;
    bool is_builtin;
    bool is_on_stack; /* The search is inside it, so another reference to it closes a cycle. */
    bool is_invalid;
    int part_count; /* Its contribution to MAX_OBJECTS_AND_PARTS; 0 until it is validated. */
    int depth;
} prefab_entry;

/* Sorted by name. */
typedef VEC(prefab_entry) prefab_index;

struct shape_library {
    const load_context *context;
    asset_cache *cache;
    prefab_index custom, builtin;
    bool lacks_custom_prefabs; /* The key `prefabs` failed validation. */
};

static prefab_index build_prefab_index(prefab_map prefabs, bool is_builtin) {
    prefab_index index = {};
    for (int i = 0; i < prefabs.count; i++) {
        const object_spec *spec = &prefabs.items[i];
        VEC_PUSH(index, (prefab_entry){spec->map_key, spec, is_builtin, .part_count = is_builtin ? 1 : 0});
    }
    VEC_SORT(index, string_compare_indirect);
    return index;
}

/* Returns a solid_kind, or -1 if `name` is not a primitive. */
static int find_primitive(const char *name) {
    return string_find_ignoring_case(primitive_names, COUNT_OF(primitive_names), name);
}

/* A custom prefab shadows a built-in one of the same name, unless `builtin_only` is true. */
static prefab_entry *find_prefab(const shape_library *library, const char *name, bool builtin_only) {
    if (!builtin_only && library->custom.count > 0) {
        prefab_entry *custom = bsearch(&name, library->custom.items, (size_t)library->custom.count, sizeof *custom,
                                       string_compare_indirect);
        if (custom) return custom;
    }
    for (int i = 0; i < library->builtin.count; i++)
        if (strcasecmp(library->builtin.items[i].name, name) == 0) return &library->builtin.items[i];
    return nullptr;
}

resolved_shape shape_library_resolve_name(const shape_library *library, const char *name, bool builtin_only) {
    const int kind = find_primitive(name);
    if (kind >= 0) return (resolved_shape){.primitive = (solid_kind)kind};
    const prefab_entry *prefab = find_prefab(library, name, builtin_only);
    return (resolved_shape){.prefab = prefab->spec, .is_builtin = prefab->is_builtin};
}

static bool report_unknown_shape(const shape_library *library, const object_spec *spec) {
    if (library->lacks_custom_prefabs) return false;
    if (strchr(spec->shape, '.'))
        return LOAD_FAIL(library->context, spec->node_ids.shape, "unknown shape \"%.60s\"; use \"model\" for a file",
                         spec->shape);
    VEC(const char *) names = {};
    for (int i = 0; i < COUNT_OF(primitive_names); i++) VEC_PUSH(names, primitive_names[i]);
    for (int i = 0; i < library->builtin.count; i++) {
        const char *name = library->builtin.items[i].name;
        const bool is_internal = strchr(name, '_') != nullptr;
        if (!is_internal) VEC_PUSH(names, name);
    }
    for (int i = 0; i < library->custom.count; i++) VEC_PUSH(names, library->custom.items[i].name);
    load_report_unknown_name(library->context, spec->node_ids.shape,
                             (unknown_name){"shape", spec->shape, names.items, names.count});
    mem_free(names.items);
    return false;
}

static bool check_profile(const load_context *context, const object_spec *spec) {
    const profile_list profile = spec->profile;
    if (!spec->has.profile)
        return LOAD_FAIL(context, spec->node_id,
                         "a lathe needs a \"profile\": a list of [radius, height], bottom first");
    if (profile.count < 2 || profile.count > MAX_PROFILE_POINTS)
        return LOAD_FAIL(context, spec->node_ids.profile, "expected from 2 to %d points, found %d", MAX_PROFILE_POINTS,
                         profile.count);
    bool has_width = false;
    for (int i = 0; i < profile.count; i++) {
        if (profile.items[i].radius < 0)
            return LOAD_FAIL_AT_NODE(context, load_get_item(context, spec->node_ids.profile, i),
                                     "a radius cannot be negative, found %g", profile.items[i].radius);
        has_width |= profile.items[i].radius > 0;
    }
    return has_width || LOAD_FAIL(context, spec->node_ids.profile, "every radius is 0, which leaves nothing to draw");
}

static bool check_prefab(shape_library *library, prefab_entry *prefab, int depth);

/* Checks the reference from `spec`, which is nested in `depth` prefabs, to `prefab`. */
static bool check_prefab_reference(shape_library *library, const object_spec *spec, prefab_entry *prefab, int depth) {
    const load_context *context = library->context;
    if (prefab->is_invalid) return false;
    if (spec->has.size && !prefab->spec->has.size)
        return LOAD_FAIL(context, spec->node_ids.size, "the prefab \"%s\" has no \"size\"; use \"scale\"", spec->shape);
    if (prefab->is_on_stack)
        return LOAD_FAIL(context, spec->node_ids.shape, "the prefab \"%s\" contains itself, which forms a cycle",
                         spec->shape);
    if (depth < MAX_PREFAB_DEPTH && !check_prefab(library, prefab, depth + 1)) return false;
    if (depth + MAX(prefab->depth, 1) > MAX_PREFAB_DEPTH)
        return LOAD_FAIL(context, spec->node_ids.shape, "prefabs are nested past the limit of %d", MAX_PREFAB_DEPTH);
    return true;
}

/* Sets `*prefab` to the prefab that `spec` names, or to null. */
static bool check_shape(shape_library *library, const object_spec *spec, int depth, prefab_entry **prefab) {
    const load_context *context = library->context;
    *prefab = nullptr;
    if (!spec->model && (spec->has.animation || spec->has.hide_nodes))
        return LOAD_FAIL(context, spec->has.animation ? spec->node_ids.animation : spec->node_ids.hide_nodes,
                         "this key needs a \"model\" beside it");
    if (!spec->shape && !spec->model)
        return spec->has.light ||
               LOAD_FAIL(context, spec->node_id, "\"shape\" is missing: a primitive or a prefab; or give a \"model\"");
    if (spec->shape && spec->model)
        return LOAD_FAIL(context, spec->node_ids.model, "give either \"shape\" or \"model\"");
    if (spec->origin == ORIGIN_MODEL && !spec->model)
        return LOAD_FAIL(context, spec->node_ids.origin, "only a \"model\" has an origin of its own");
    const int kind = spec->shape ? find_primitive(spec->shape) : -1;
    if (spec->shape && kind < 0) {
        *prefab = find_prefab(library, spec->shape, false);
        if (!*prefab) return report_unknown_shape(library, spec);
    }
    if (spec->has.profile && kind != SOLID_LATHE)
        return LOAD_FAIL(context, spec->node_ids.profile, "only a lathe has a profile");
    if (spec->has.sides && kind < SOLID_CYLINDER)
        return LOAD_FAIL(context, spec->node_ids.sides, "only a cylinder, cone, sphere or lathe has a number of sides");
    if (*prefab) return check_prefab_reference(library, spec, *prefab, depth);
    return kind != SOLID_LATHE || check_profile(context, spec);
}

/* Checks the shape and the files of an object or a part. */
static bool check_instance(shape_library *library, const object_spec *spec, int depth, prefab_entry **prefab) {
    const load_context *context = library->context;
    const bool is_shape_valid = check_shape(library, spec, depth, prefab);
    if (!load_should_continue(context)) return false;
    const bool are_assets_valid = assets_load_for_object(context, library->cache, spec);
    return is_shape_valid && are_assets_valid && !load_has_invalid_field(context, spec->node_id, nullptr);
}

/* Adds the parts of every copy of `spec` to `*total_count`. `prefab` is null for a primitive or a model. */
static bool count_parts(const load_context *context, const object_spec *spec, const prefab_entry *prefab,
                        int *total_count) {
    if (*total_count > MAX_OBJECTS_AND_PARTS) return false;
    const int64_t copy_count = spec->has.scatter ? spec->scatter.count : 1;
    *total_count += (int)MIN(copy_count * (prefab ? prefab->part_count : 1), MAX_OBJECTS_AND_PARTS + 1);
    if (*total_count <= MAX_OBJECTS_AND_PARTS) return true;
    return LOAD_FAIL(context, spec->node_id, "this takes the objects and parts over the limit of 100,000");
}

static bool check_parts(shape_library *library, prefab_entry *prefab, int depth) {
    const load_context *context = library->context;
    const object_spec *spec = prefab->spec;
    if (find_primitive(prefab->name) >= 0)
        return LOAD_FAIL(context, spec->node_id, "this is the name of a primitive; choose another");
    if (spec->parts.count == 0) return LOAD_FAIL(context, spec->node_ids.parts, "expected at least one part");
    bool is_valid = assets_load_for_object(context, library->cache, spec) &&
                    !load_has_invalid_field(context, spec->node_id, nullptr);
    int part_count = 0;
    for (int i = 0; i < spec->parts.count && load_should_continue(context); i++) {
        const object_spec *part = &spec->parts.items[i];
        prefab_entry *nested;
        is_valid &= check_instance(library, part, depth, &nested) && count_parts(context, part, nested, &part_count);
        prefab->depth = MAX(prefab->depth, 1 + (nested ? MAX(nested->depth, 1) : 0));
    }
    prefab->part_count = part_count;
    return is_valid && load_should_continue(context);
}

static bool check_prefab(shape_library *library, prefab_entry *prefab, int depth) {
    if (prefab->part_count == 0 && !prefab->is_invalid) {
        prefab->is_on_stack = true;
        prefab->is_invalid = !check_parts(library, prefab, depth);
        prefab->is_on_stack = false;
    }
    return !prefab->is_invalid;
}

bool shape_library_validate_object(shape_library *library, const object_spec *spec, int *total_count) {
    prefab_entry *prefab;
    return check_instance(library, spec, 0, &prefab) && count_parts(library->context, spec, prefab, total_count);
}

/* The built-in specs have no node ids, because their document is not the scenario's. */
static bool read_builtin_prefabs(const load_context *context, prefab_map *out) {
    json_document document;
    scenario_spec spec = {};
    error_info cause = {};
    field_reader reader = {.document = &document, .arena = context->arena, .error = &cause};
    if (json_parse(&document, "built-in data", builtin_prefabs_json, &cause))
        field_reader_read_document(&reader, &scenario_spec_type, &spec);
    field_reader_free(&reader);
    json_free(&document);
    *out = spec.prefabs;
    if (error_is_none(&cause)) return true;
    return json_propagate_error(context->document, context->document->root, context->error, &cause);
}

shape_library *shape_library_create(const load_context *context, const scenario_spec *spec, asset_cache *cache) {
    prefab_map builtin_prefabs;
    if (!read_builtin_prefabs(context, &builtin_prefabs)) return nullptr;
    shape_library *library = MEM_NEW(shape_library, 1);
    *library = (shape_library){.context = context,
                               .cache = cache,
                               .custom = build_prefab_index(spec->prefabs, false),
                               .builtin = build_prefab_index(builtin_prefabs, true),
                               .lacks_custom_prefabs = load_has_invalid_field(context, spec->node_id, "prefabs")};
    for (int i = 0; i < library->custom.count && load_should_continue(context); i++)
        check_prefab(library, &library->custom.items[i], 1);
    return library;
}

void shape_library_destroy(shape_library *library) {
    mem_free(library->custom.items);
    mem_free(library->builtin.items);
    mem_free(library);
}
