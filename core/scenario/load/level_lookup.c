/* Linear searches over the objects of a level, and the errors for a name that is unknown or ambiguous. */
#include "core/scenario/load/level_lookup.h"

#include <stdio.h>

typedef VEC(const level_object *) object_matches;
typedef bool object_predicate(const level_object *object, const char *text);

bool level_lookup_report_error(const level_lookup *lookup, const level_object *object, const char *predicate) {
    return LOAD_FAIL(lookup->context, lookup->node_id, "%s", level_object_format_error(object, predicate).text);
}

const char *level_lookup_make_reference(mem_arena *arena, const level_object *object) {
    const char *label = level_object_get_label(object).text;
    const size_t size = strlen(label) + sizeof ":2147483647";
    char *reference = ARENA_NEW(arena, char, size);
    snprintf(reference, size, "%s:%d", label, object->number);
    return reference;
}

static bool check_level(const level_lookup *lookup, const char *name, const char *kind) {
    if (!lookup->map->are_cells_valid) return false;
    return lookup->map->spec->file ||
           LOAD_FAIL(lookup->context, lookup->node_id,
                     "\"%.60s\" would name an %s of \"map.file\", and there is no such file", name, kind);
}

static bool has_name(const level_object *object, const char *name) {
    return *object->name.text && level_name_matches(&object->name, name);
}

static bool has_label(const level_object *object, const char *name) {
    const level_name label = level_object_get_label(object);
    return *label.text && level_name_matches(&label, name);
}

static bool has_class(const level_object *object, const char *name) {
    return *object->class_name && level_name_matches(&(level_name){object->class_name, object->name.parent}, name);
}

/* Accepts "12", "#12", "chest:12" and an iid. */
static bool has_id(const level_object *object, const char *text) {
    if (object->iid && *text && strcmp(object->iid, text) == 0) return true;
    const char *label = level_object_get_label(object).text;
    const size_t length = strlen(label);
    const char *digits =
        strncmp(text, label, length) == 0 && text[length] == ':' ? text + length + 1 : text + (*text == '#');
    return object->number > 0 && !digits[strspn(digits, "0123456789")] && strtol(digits, nullptr, 10) == object->number;
}

static bool is_in_layer(const level_object *object, const char *name) {
    return level_name_matches(object->name.parent, name);
}

static bool has_any_match(const imported_level *level, object_predicate *predicate, const char *text) {
    for (int i = 0; i < level->object_count; i++)
        if (predicate(&level->objects[i], text)) return true;
    return false;
}

/* A path and a region may share a name, so matches whose shape agrees with `prefers_polyline` take precedence. */
static object_matches match_objects(const imported_level *level, object_predicate *predicate, const char *text,
                                    bool prefers_polyline) {
    object_matches matches = {};
    for (int pass = 0; pass < 2 && matches.count == 0; pass++) {
        for (const level_object *object = level->objects; object < level->objects + level->object_count; object++) {
            const bool is_preferred = (object->shape == LEVEL_SHAPE_POLYLINE) == prefers_polyline;
            if ((is_preferred || pass > 0) && predicate(object, text)) VEC_PUSH(matches, object);
        }
    }
    return matches;
}

/* An object whose name or class is in a file that cannot be read may be one of those that are meant. */
static bool check_identities(const level_lookup *lookup, bool needs_names, bool needs_classes) {
    const imported_level *level = &lookup->map->level;
    for (const level_object *object = level->objects; object < level->objects + level->object_count; object++)
        if ((needs_names && object->has_unknown_name) || (needs_classes && object->has_unknown_class))
            return level_lookup_report_error(lookup, object, object->error_message);
    return true;
}

static void report_unknown_object(const level_lookup *lookup, const char *name) {
    const imported_level *level = &lookup->map->level;
    level_name *labels = MEM_NEW(level_name, level->object_count);
    level_name_list names = {};
    for (int i = 0; i < level->object_count; i++) {
        labels[i] = level_object_get_label(&level->objects[i]);
        if (*labels[i].text) VEC_PUSH(names, &labels[i]);
    }
    error_info cause = {};
    if (check_identities(lookup, true, true) &&
        level_name_find(names.items, names.count, (level_name_query){name, .kind = "object"}, &cause) < 0)
        load_propagate_error(lookup->context, lookup->node_id, &cause);
    mem_free(labels);
    mem_free(names.items);
}

static void report_ambiguous_object(const level_lookup *lookup, const char *name, const object_matches *matches) {
    constexpr int MAX_LISTED = 8;
    string_buffer list = {};
    for (int i = 0; i < MIN(matches->count, MAX_LISTED); i++) {
        const level_object *object = matches->items[i];
        string_buffer_append(&list, ", ", "\"#%d\" in \"%.40s\" at [%g, %g]", object->number, object->name.parent->text,
                             object->position.x, object->position.z);
    }
    LOAD_FAIL(lookup->context, lookup->node_id, "more than one object is named \"%.60s\"; pick one by its id: %s%s",
              name, list.text, matches->count > MAX_LISTED ? ", ..." : "");
}

/* Frees `matches`. Returns false after reporting the first that is invalid. */
static bool make_group(const level_lookup *lookup, object_matches matches, level_object_group *out) {
    *out = (level_object_group){ARENA_COPY_VEC(lookup->context->arena, matches), matches.count};
    mem_free(matches.items);
    for (int i = 0; i < out->count; i++)
        if (out->items[i]->error_message)
            return level_lookup_report_error(lookup, out->items[i], out->items[i]->error_message);
    return true;
}

const level_object *level_lookup_find_path(const level_lookup *lookup, const char *name) {
    if (!check_level(lookup, name, "object")) return nullptr;
    static object_predicate *const predicates[] = {has_label, has_class, has_id};
    object_matches matches = {};
    for (int i = 0; i < COUNT_OF(predicates) && matches.count == 0; i++)
        matches = match_objects(&lookup->map->level, predicates[i], name, true);
    if (matches.count == 0) report_unknown_object(lookup, name);
    if (matches.count > 1) report_ambiguous_object(lookup, name, &matches);
    level_object_group group;
    return make_group(lookup, matches, &group) && group.count == 1 ? group.items[0] : nullptr;
}

/* Warns if `name` is also the class or the layer of an area that the predicate `selected` omits. */
static void warn_of_omitted_areas(const level_lookup *lookup, const char *name, object_predicate *selected,
                                  const level_object *first_match) {
    const imported_level *level = &lookup->map->level;
    for (const level_object *object = level->objects; object < level->objects + level->object_count; object++) {
        const bool is_class = has_class(object, name);
        if (object->shape == LEVEL_SHAPE_POLYLINE || selected(object, name) || !(is_class || is_in_layer(object, name)))
            continue;
        const string_buffer message = string_buffer_format(
            "\"%.60s\" is read as the %s of \"#%d\" in \"%.40s\", and omits \"#%d\" in \"%.40s\", whose %s it is; "
            "qualify it with a layer, use an id, or rename one",
            name, selected == has_label ? "name" : "class", first_match->number, first_match->name.parent->text,
            object->number, object->name.parent->text, is_class ? "class" : "layer");
        load_report_warning(lookup->context, lookup->node_id, message.text);
        return;
    }
}

bool level_lookup_find_areas(const level_lookup *lookup, const char *name, level_object_group *out) {
    if (!check_level(lookup, name, "object")) return false;
    const imported_level *level = &lookup->map->level;
    const bool is_name = has_any_match(level, has_name, name);
    const bool is_class = !is_name && has_any_match(level, has_class, name);
    const bool is_id = !is_name && !is_class && has_any_match(level, has_id, name);
    if (!is_id && !check_identities(lookup, true, is_class)) return false;
    object_predicate *predicate = is_name ? has_label : is_class ? has_class : is_id ? has_id : is_in_layer;
    const object_matches matches = match_objects(level, predicate, name, false);
    if (matches.count == 0) report_unknown_object(lookup, name);
    if (matches.count > 0 && (is_name || is_class)) warn_of_omitted_areas(lookup, name, predicate, matches.items[0]);
    return make_group(lookup, matches, out) && out->count > 0;
}

/* A class is an alternative to a layer because LDtk stores every kind of entity in one layer. */
static bool is_class_name(const imported_level *level, const char *name) {
    for (int i = 0; i < level->object_layer_count; i++)
        if (level_name_matches(level->object_layers[i], name)) return false;
    return level_string_list_contains(level->declared_classes, name) || has_any_match(level, has_class, name);
}

/* Sets the flags of the objects of the layer or class `name`. */
static bool mark_members(const level_lookup *lookup, const char *name, bool *is_member) {
    if (!check_level(lookup, name, "object layer")) return false;
    const imported_level *level = &lookup->map->level;
    const level_name *layer = nullptr;
    if (!is_class_name(level, name)) {
        error_info cause = {};
        const int index = level_name_find(level->object_layers, level->object_layer_count,
                                          (level_name_query){name, .kind = "object layer"}, &cause);
        if (index < 0)
            return check_identities(lookup, false, true) &&
                   load_propagate_error(lookup->context, lookup->node_id, &cause);
        layer = level->object_layers[index];
    }
    for (int i = 0; i < level->object_count; i++)
        is_member[i] |= layer ? level->objects[i].name.parent == layer : has_class(&level->objects[i], name);
    return layer || check_identities(lookup, false, true);
}

bool level_lookup_find_members(const level_lookup *lookup, level_string_list names, level_object_group *out) {
    const imported_level *level = &lookup->map->level;
    bool *is_member = MEM_NEW(bool, level->object_count);
    bool is_valid = true;
    for (int i = 0; i < names.count && is_valid; i++) is_valid = mark_members(lookup, names.items[i], is_member);
    object_matches matches = {};
    for (int i = 0; i < level->object_count && is_valid; i++)
        if (is_member[i]) VEC_PUSH(matches, &level->objects[i]);
    mem_free(is_member);
    return make_group(lookup, matches, out) && is_valid;
}

static void report_unknown_class(const level_lookup *lookup, const char *name) {
    constexpr int MAX_CANDIDATES = 1000;
    const imported_level *level = &lookup->map->level;
    VEC(const char *) classes = {};
    for (int i = 0; i < level->object_count && classes.count < MAX_CANDIDATES; i++) {
        const char *text = level_object_get_entity_class(&level->objects[i]);
        if (*text && !level_string_list_contains((level_string_list){classes.items, classes.count}, text))
            VEC_PUSH(classes, text);
    }
    const cJSON *entry = cJSON_GetObjectItemCaseSensitive(load_get_node(lookup->context, lookup->node_id), name);
    unknown_name_report(lookup->context->document, entry, lookup->context->error,
                        (unknown_name){"class", name, classes.items, classes.count});
    mem_free(classes.items);
}

bool level_lookup_find_entities(const level_lookup *lookup, level_string_list classes, level_object_group *out) {
    const imported_level *level = &lookup->map->level;
    if (!check_identities(lookup, false, classes.count > 0)) return false;
    bool is_used[LEVEL_MAX_NAMES] = {};
    object_matches matches = {};
    for (int i = 0; i < level->object_count; i++) {
        const int index = level_object_find_entity_class(&level->objects[i], classes);
        if (index < 0) continue;
        is_used[index] = true;
        VEC_PUSH(matches, &level->objects[i]);
    }
    for (int i = 0; i < classes.count; i++)
        if (!is_used[i] && !level_string_list_contains(level->declared_classes, classes.items[i]))
            report_unknown_class(lookup, classes.items[i]);
    return make_group(lookup, matches, out);
}
