/* Load stage: the table of built-in and custom weather presets, their inheritance graph, and the schedule. */
#include "core/base/string_buffer.h"
#include "core/base/string_util.h"
#include "core/scenario/load/stages.h"
#include "core/scenario/preset_inheritance.h"
#include "core/weather/presets.h"

#include <strings.h>

/* Returns -1 if there is no preset `name`. */
static int find_preset_index(const preset_table *presets, const char *name) {
    return string_find_ignoring_case(presets->names, presets->count, name);
}

/* Returns -1 if `name` is not that of a time of day. */
static int find_time_of_day(const char *name) {
    return string_find_ignoring_case(time_of_day_names, TIME_OF_DAY_COUNT, name);
}

static preset_spec make_preset_spec(weather_preset weather, sun_params sun) {
    return (preset_spec){PRESET_WEATHER_VALUES(RULE_COPY_MEMBER, weather) PRESET_SUN_VALUES(RULE_COPY_MEMBER, sun)};
}

/* The table that is being filled. Until `like` is resolved, `bases` has the default base of each preset. */
typedef struct {
    const load_context *context;
    preset_table *presets;
    preset_spec *values;
} preset_loader;

/* Appends a preset that inherits from clear. Returns its index, or -1 after reporting an error at `node`. */
static int append_preset(const preset_loader *loader, const char *name, json_node_id node) {
    preset_table *presets = loader->presets;
    if (presets->count == WEATHER_MAX_PRESETS) {
        presets->is_complete = false;
        LOAD_FAIL(loader->context, node, "this takes the presets over the limit of %d", WEATHER_MAX_PRESETS);
        return -1;
    }
    presets->names[presets->count] = name;
    presets->bases[presets->count] = WEATHER_CLEAR;
    presets->count++;
    return presets->count - 1;
}

/* Gives preset `index` the built-in values of `time`, and makes it its own base. */
static void assign_time_of_day(const preset_loader *loader, int index, time_of_day time) {
    const time_of_day_preset builtin = weather_get_time_of_day_preset(time);
    loader->values[index] = make_preset_spec(builtin.weather, builtin.sun);
    loader->presets->bases[index] = index;
}

static void report_unknown_preset(const preset_loader *loader, json_node_id name_node, const char *name) {
    const char *names[WEATHER_MAX_PRESETS + TIME_OF_DAY_COUNT];
    int count = 0;
    for (; count < loader->presets->count; count++) names[count] = loader->presets->names[count];
    for (int i = 0; i < TIME_OF_DAY_COUNT; i++) {
        names[count] = time_of_day_names[i];
        count += find_preset_index(loader->presets, time_of_day_names[i]) < 0;
    }
    load_report_unknown_name(loader->context, name_node, (unknown_name){"preset", name, names, count});
}

/* Returns the index of the preset that the string node `name_node` names, or -1 after reporting an error. The first
 * reference to a time of day adds it to the table. */
static int resolve_preset_name(const preset_loader *loader, json_node_id name_node) {
    const char *name = load_get_string(loader->context, name_node);
    int index = find_preset_index(loader->presets, name);
    if (index >= 0 || !loader->presets->is_complete) return index;
    const int time = find_time_of_day(name);
    if (time < 0) {
        report_unknown_preset(loader, name_node, name);
        return -1;
    }
    index = append_preset(loader, time_of_day_names[time], name_node);
    if (index >= 0) assign_time_of_day(loader, index, (time_of_day)time);
    return index;
}

static void add_builtin_presets(const preset_loader *loader) {
    weather_preset builtins[WEATHER_BUILTIN_COUNT];
    weather_get_builtin_presets(builtins);
    for (int i = 0; i < WEATHER_BUILTIN_COUNT; i++) {
        loader->presets->names[i] = weather_kind_names[i];
        loader->presets->bases[i] = i;
        loader->values[i] = make_preset_spec(builtins[i], sun_get_default());
    }
    loader->presets->count = WEATHER_BUILTIN_COUNT;
}

/* In version 0.1 a time of day is the name of an ordinary custom preset, which inherits from clear. `spec` therefore
 * overrides the built-in one only if it has a key that version 0.1 rejects: a sun's, or `like` with its own name. */
static void link_to_time_of_day(const preset_loader *loader, const preset_spec *spec, int index) {
    const int time = find_time_of_day(spec->map_key);
    if (time < 0) return;
    const bool has_sun = spec->has.sun_elevation || spec->has.sun_azimuth || spec->has.sun_color;
    if (spec->has.like ? strcasecmp(spec->like, spec->map_key) == 0 : has_sun) {
        assign_time_of_day(loader, index, (time_of_day)time);
    } else if (!spec->has.like) {
        const string_buffer message =
            string_buffer_format("this preset inherits from clear; to modify the built-in one, add \"like\": \"%s\"",
                                 time_of_day_names[time]);
        load_report_warning(loader->context, spec->node_id, message.text);
    }
}

/* Adds `spec` to the table, or overrides the built-in preset of the same name. */
static bool add_custom_preset(const preset_loader *loader, preset_spec spec) {
    int index = find_preset_index(loader->presets, spec.map_key);
    if (index >= 0 && loader->values[index].is_present)
        return LOAD_FAIL(loader->context, spec.node_id, "repeated preset; names are case-insensitive");
    if (index < 0) index = append_preset(loader, spec.map_key, spec.node_id);
    if (index < 0) return false;
    link_to_time_of_day(loader, &spec, index);
    preset_inherit_values(&spec, &loader->values[index]);
    loader->values[index] = spec;
    return true;
}

/* Reports and breaks an inheritance cycle through the preset `index`, if its own `like` forms part of one. */
static void check_for_cycle(const preset_loader *loader, int index, int default_base) {
    int *bases = loader->presets->bases;
    int ancestor = bases[index];
    for (int depth = 0; depth < loader->presets->count && ancestor != index; depth++) ancestor = bases[ancestor];
    if (ancestor != index || bases[index] == default_base) return;
    LOAD_FAIL(loader->context, loader->values[index].node_ids.like, "\"like\" forms an inheritance cycle");
    bases[index] = default_base;
}

static void resolve_bases(const preset_loader *loader) {
    const int count = loader->presets->count; /* The times of day that `like` appends have no base. */
    int default_bases[WEATHER_MAX_PRESETS];
    for (int i = 0; i < count; i++) {
        const preset_spec *spec = &loader->values[i];
        const int base = spec->has.like ? resolve_preset_name(loader, spec->node_ids.like) : -1;
        default_bases[i] = loader->presets->bases[i];
        if (base >= 0) loader->presets->bases[i] = base;
    }
    for (int i = 0; i < count; i++) check_for_cycle(loader, i, default_bases[i]);
}

static int compare_changes(const void *first_item, const void *second_item) {
    const weather_change *first = first_item, *second = second_item;
    if (first->seconds != second->seconds) return THREE_WAY_COMPARE(first->seconds, second->seconds);
    return THREE_WAY_COMPARE(first->source_index, second->source_index);
}

static void load_schedule(const preset_loader *loader, const weather_spec *weather, weather_change_list *schedule) {
    const load_context *context = loader->context;
    for (int i = 0; i < weather->schedule.count && load_should_continue(context); i++) {
        const schedule_spec *spec = &weather->schedule.items[i];
        const int preset = spec->has.preset ? resolve_preset_name(loader, spec->node_ids.preset) : -1;
        if (weather->has.repeat && spec->at >= weather->repeat) {
            LOAD_FAIL(context, spec->node_ids.at, "%g s is never reached, because the schedule repeats after %g s",
                      spec->at, weather->repeat);
        } else {
            VEC_PUSH(*schedule, (weather_change){spec->at, preset, i});
        }
    }
    VEC_SORT(*schedule, compare_changes);
}

void load_weather(const load_context *context, weather_spec *weather, preset_table *presets,
                  weather_change_list *schedule) {
    const preset_loader loader = {context, presets, weather->resolved_presets};
    add_builtin_presets(&loader);
    presets->is_complete = !load_has_invalid_field(context, weather->node_id, "presets");
    for (int i = 0; i < weather->presets.count && presets->is_complete && load_should_continue(context); i++)
        add_custom_preset(&loader, weather->presets.items[i]);
    resolve_bases(&loader);
    preset_inherit_all(loader.values, presets->bases, presets->count);
    load_schedule(&loader, weather, schedule);
}

/* Appends `preset` to the first `count` elements of `order`, unless it is among them. Returns the new count. */
static int append_unique_preset(int *order, int count, int preset) {
    for (int i = 0; i < count; i++)
        if (order[i] == preset) return count;
    order[count] = preset;
    return count + 1;
}

void load_preset_blend_order(loaded_scenario *scenario) {
    int *order = scenario->preset_blend_order, count = 0;
    for (int i = 0; i < WEATHER_BUILTIN_COUNT; i++) count = append_unique_preset(order, count, i);
    for (int i = 0; i < scenario->weather_schedule.count; i++)
        if (scenario->weather_schedule.items[i].preset >= 0)
            count = append_unique_preset(order, count, scenario->weather_schedule.items[i].preset);
    for (int i = 0; i < scenario->preset_count; i++) count = append_unique_preset(order, count, i);
}
