/* Describes an expectation in words, as the name of its check. */
#include "cli/base/json_summary.h"
#include "cli/golden/expectation_checks.h"

static string_buffer describe_condition(const expectation_state *expectation) {
    const expect_spec *spec = expectation->spec;
    if (!spec->value) return string_buffer_format("%s", cell_status_type.enum_names[spec->is]);
    if (spec->equals) return json_summary_format(expectation->equals, EXPECTATION_DIGITS);
    if (spec->sequence)
        return string_buffer_format("in turn %s", json_summary_format(expectation->sequence, EXPECTATION_DIGITS).text);
    string_buffer condition = {};
    if (spec->has.min) string_buffer_append(&condition, "", "at least %.*g", EXPECTATION_DIGITS, spec->min);
    if (spec->has.max) string_buffer_append(&condition, " and ", "at most %.*g", EXPECTATION_DIGITS, spec->max);
    return condition;
}

static string_buffer describe_assertion(const expectation_state *expectation) {
    const expect_spec *spec = expectation->spec;
    if (spec->observer)
        return string_buffer_format("\"%s\" %s \"%s\"", spec->observer, spec->sees ? "sees" : "never sees",
                                    spec->sees ? spec->sees : spec->never_sees);
    cJSON *cells = cJSON_Parse(expectation->check->cells_json);
    string_buffer assertion = spec->value ? string_buffer_format("%s", spec->value)
                                          : string_buffer_format("%s %s", spec->has.cell ? "cell" : "region",
                                                                 json_summary_format(cells, EXPECTATION_DIGITS).text);
    cJSON_Delete(cells);
    string_buffer_append(&assertion, " ", "is %s", describe_condition(expectation).text);
    if (spec->team) string_buffer_append(&assertion, " ", "to \"%s\"", spec->team);
    if (spec->route == EXPECT_ROUTE_ANY) string_buffer_append(&assertion, " ", "on any route");
    return assertion;
}

string_buffer expectation_format_title(const expectation_state *expectation) {
    const expect_spec *spec = expectation->spec;
    string_buffer title = describe_assertion(expectation);
    if (spec->has.at) string_buffer_append(&title, " ", "at %g s", spec->at);
    if (spec->has.from) string_buffer_append(&title, " ", "from %g s", spec->from);
    if (expect_has_until_seconds(spec)) string_buffer_append(&title, " ", "until %g s", spec->until.seconds);
    if (spec->until.door.opened) string_buffer_append(&title, " ", "until \"%s\" opens", spec->until.door.opened);
    return title;
}
