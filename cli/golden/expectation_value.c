/* Checks a snapshot value: `min`, `max`, `equals` and `sequence`. */
#include "cli/base/json_summary.h"
#include "cli/golden/expectation_checks.h"
#include "cli/serialize/snapshot_schema.h"
#include "core/json/accessors.h"
#include "core/snapshot/json_builder.h"
#include "core/snapshot/json_path.h"

#include <strings.h>

static constexpr double TOLERANCE = 1e-9;   /* Decimal values are seldom exact in binary. */
static constexpr int JSON_TYPE_MASK = 0xff; /* It removes cJSON's reference and constant-key flags. */

/* Sets `error`, without a location, to say that the path of `expectation` had no checkable value in any of its frames,
 * of which `sim` is at the last. */
static bool set_invalid_path_error(const expectation_state *expectation, const sim_state *sim, error_info *error) {
    /* A path that no frame can have gets the message that `validate` gives. */
    cJSON *schema = snapshot_schema_create(sim->scenario, &(scenario_invalid_parts){});
    const bool is_in_schema = snapshot_schema_check_path(schema, expectation->spec, error);
    cJSON_Delete(schema);
    if (!is_in_schema) return false;
    cJSON *snapshot = snapshot_create(sim, false);
    cJSON *printed = json_builder_copy_round_trip(snapshot);
    const json_path_result result = json_path_resolve(printed, expectation->spec->value);
    if (result.remainder) {
        json_path_set_unresolved_error(expectation->spec->value, result, json_describe_value(result.node).text, error);
    } else {
        error_set(error, ERROR_INPUT, "this is %s, and \"min\" and \"max\" need a number",
                  json_describe_value(result.node).text);
    }
    cJSON_Delete(printed);
    cJSON_Delete(snapshot);
    return false;
}

static bool are_values_equal(const cJSON *expected, const cJSON *actual) {
    if (!expected || !actual || (expected->type & JSON_TYPE_MASK) != (actual->type & JSON_TYPE_MASK)) return false;
    if (cJSON_IsNumber(expected)) return fabs(expected->valuedouble - actual->valuedouble) <= TOLERANCE;
    if (cJSON_IsString(expected)) return strcasecmp(expected->valuestring, actual->valuestring) == 0;
    const cJSON *expected_item = expected->child;
    const cJSON *actual_item = actual->child;
    for (; expected_item && actual_item; expected_item = expected_item->next, actual_item = actual_item->next)
        if (!are_values_equal(expected_item,
                              expected_item->string ? json_get_member(actual, expected_item->string) : actual_item))
            return false;
    return !expected_item && !actual_item;
}

static bool is_in_range(const expect_spec *spec, const cJSON *value) {
    const double number = cJSON_GetNumberValue(value);
    return (!spec->has.min || number >= spec->min - TOLERANCE) && (!spec->has.max || number <= spec->max + TOLERANCE);
}

static const cJSON *get_next_sequence_item(const expectation_state *expectation) {
    return expectation->sequence_item ? expectation->sequence_item->next : expectation->sequence->child;
}

static void check_sequence(expectation_state *expectation, const sim_state *sim, const cJSON *value) {
    const cJSON *next = get_next_sequence_item(expectation);
    if (!value || are_values_equal(expectation->sequence_item, value)) return;
    if (are_values_equal(next, value)) {
        expectation->sequence_item = next;
    } else {
        const string_buffer expected_text =
            next ? json_summary_format(next, EXPECTATION_DIGITS) : string_buffer_format("no more change");
        expectation_record_failure(expectation, sim,
                                   string_buffer_format("expected %s, but it is %s", expected_text.text,
                                                        json_summary_format(value, EXPECTATION_DIGITS).text));
    }
}

static void finish_sequence(expectation_state *expectation, const sim_state *sim) {
    const cJSON *next = get_next_sequence_item(expectation);
    if (next)
        expectation_record_failure(
            expectation, sim,
            string_buffer_format("it has still not become %s", json_summary_format(next, EXPECTATION_DIGITS).text));
}

static void check_value(expectation_state *expectation, const sim_state *sim, const cJSON *value) {
    const expect_spec *spec = expectation->spec;
    if (spec->sequence) {
        check_sequence(expectation, sim, value);
    } else if (!(spec->equals ? are_values_equal(expectation->equals, value) : is_in_range(spec, value))) {
        expectation_record_failure(
            expectation, sim,
            value ? string_buffer_format("it is %s", json_summary_format(value, EXPECTATION_DIGITS).text)
                  : string_buffer_format("it is absent"));
    }
}

bool expectation_check_value(expectation_state *expectation, const sim_state *sim, error_info *error) {
    const expect_spec *spec = expectation->spec;
    cJSON *value = snapshot_read_value(sim, &expectation->filter);
    if (value && (spec->equals || spec->sequence || cJSON_IsNumber(value) || cJSON_IsNull(value)))
        expectation->has_value = true;
    if (!expectation->has_door_opened) check_value(expectation, sim, value);
    cJSON_Delete(value);
    if (spec->sequence && sim->frame == expectation->last_frame) finish_sequence(expectation, sim);
    if (expectation->has_value || sim->frame < expectation->last_frame) return true;
    error_info cause = {};
    set_invalid_path_error(expectation, sim, &cause);
    return error_set(error, cause.kind, "%s: %s", expectation->check->value_location, cause.message);
}
