/* Load stage: replays the events that change `shatter` in time order, and checks its constraints after each. */
#include "core/scenario/load/stages.h"

static constexpr int MAX_REPETITIONS = 200'000; /* Of all events together. Later ones are not checked. */

typedef struct {
    const char *name;
    double value;
    json_node_id node, previous_node; /* Its source, after and before the latest changes. */
} rule_value;

/* Reports the error at whichever of the two has just changed. */
static bool check_order(const load_context *context, rule_value lower, rule_value upper) {
    if (lower.value <= upper.value) return true;
    if (upper.node != upper.previous_node)
        return LOAD_FAIL(context, upper.node, "expected at least \"%s\", which is %g", lower.name, lower.value);
    return LOAD_FAIL(context, lower.node, "expected at most \"%s\", which is %g", upper.name, upper.value);
}

static bool check_ordered_pairs(const load_context *context, const shatter_spec *current,
                                const shatter_spec *previous) {
#define RULE(name) {#name, current->name, current->node_ids.name, previous->node_ids.name}
#define RULE_PAIR(lower, upper) {RULE(lower), RULE(upper)},
    const rule_value pairs[][2] = {SHATTER_ORDERED_RULES(RULE_PAIR)};
#undef RULE_PAIR
#undef RULE
    for (int i = 0; i < COUNT_OF(pairs); i++)
        if (!check_order(context, pairs[i][0], pairs[i][1])) return false;
    return true;
}

typedef struct {
    double seconds;
    int index; /* Into the events or the hits. */
} occurrence;

typedef VEC(occurrence) occurrence_list;

static int compare_occurrences(const void *first_item, const void *second_item) {
    const occurrence *first = first_item, *second = second_item;
    if (first->seconds != second->seconds) return THREE_WAY_COMPARE(first->seconds, second->seconds);
    return THREE_WAY_COMPARE(first->index, second->index);
}

static bool changes_shatter_section(const scenario_event *event) {
    for (int i = 0; i < event->patch_count; i++)
        if (event->patches[i].offset - offsetof(scenario_spec, shatter) < sizeof(shatter_spec)) return true;
    return false;
}

/* Returns the occurrences of those events by time, up to one period past both `duration` and the last first one. */
static occurrence_list list_changes(const scenario_event_list *events, double duration) {
    double end_time = duration, max_period = 0;
    int periodic_count = 0;
    for (int i = 0; i < events->count; i++) {
        if (!changes_shatter_section(&events->items[i])) continue;
        const event_spec *spec = events->items[i].spec;
        end_time = MAX(end_time, spec->at);
        max_period = MAX(max_period, spec->every);
        periodic_count += spec->every > 0;
    }
    occurrence_list changes = {};
    for (int i = 0; i < events->count; i++) {
        if (!changes_shatter_section(&events->items[i])) continue;
        const event_spec *spec = events->items[i].spec;
        const int max_cycle = spec->every > 0 ? MAX_REPETITIONS / MAX(periodic_count, 1) : 0;
        for (int cycle = 0; cycle <= max_cycle && spec->at + cycle * spec->every <= end_time + max_period; cycle++)
            VEC_PUSH(changes, (occurrence){scalar_round_decimal(spec->at + cycle * spec->every), i});
    }
    VEC_SORT(changes, compare_occurrences);
    return changes;
}

/* Returns the periodic swings by start time. */
static occurrence_list list_periodic_swings(const scenario_hit_list *hits) {
    occurrence_list swings = {};
    for (int i = 0; i < hits->count; i++) {
        const hit_spec *spec = hits->items[i].spec;
        if (spec->swing && spec->every > 0) VEC_PUSH(swings, (occurrence){scalar_round_decimal(spec->at), i});
    }
    VEC_SORT(swings, compare_occurrences);
    return swings;
}

static bool check_swing_period(const load_context *context, const hit_spec *swing, const shatter_spec *shatter) {
    if (!swing || swing->every > shatter->sharp_from) return true;
    return LOAD_FAIL(context, swing->node_ids.every,
                     "this swing would start again before it lands; expected over \"shatter.sharp_from\", which is %g",
                     shatter->sharp_from);
}

void load_validate_shatter_rules(const load_context *context, const scenario_spec *spec,
                                 const scenario_event_list *events, const scenario_hit_list *hits) {
    if (load_has_invalid_field(context, spec->shatter.node_id, nullptr)) return;
    const occurrence_list changes = list_changes(events, spec->duration), swings = list_periodic_swings(hits);
    scenario_spec current = *spec;
    shatter_spec previous = {};
    const hit_spec *fastest_swing = nullptr;
    for (int change = 0, swing = 0;;) {
        const double change_time = change < changes.count ? changes.items[change].seconds : (double)INFINITY;
        for (; swing < swings.count && swings.items[swing].seconds < change_time; swing++) {
            const hit_spec *started = hits->items[swings.items[swing].index].spec;
            if (!fastest_swing || started->every < fastest_swing->every) fastest_swing = started;
        }
        const bool is_valid = check_ordered_pairs(context, &current.shatter, &previous) &&
                              check_swing_period(context, fastest_swing, &current.shatter);
        if (!is_valid || change == changes.count) break;
        previous = current.shatter;
        for (; change < changes.count && changes.items[change].seconds == change_time; change++) {
            const scenario_event *event = &events->items[changes.items[change].index];
            field_apply_patches(event->patches, event->patch_count, &current);
        }
    }
    mem_free(changes.items);
    mem_free(swings.items);
}
