/* Load stage: validates the spans of slow motion, and compiles them into a time warp. */
#include "core/base/string_buffer.h"
#include "core/base/time_step.h"
#include "core/scenario/load/stages.h"

static int compare_spans(const void *first_item, const void *second_item) {
    const slow_motion_spec *first = first_item, *second = second_item;
    if (first->from != second->from) return THREE_WAY_COMPARE(first->from, second->from);
    return THREE_WAY_COMPARE(first->node_id, second->node_id);
}

static bool check_span(const load_context *context, const slow_motion_spec *span, double previous_end) {
    if (load_has_invalid_field(context, span->node_id, nullptr) || !span->has.until || !span->has.speed) return false;
    if (span->until <= span->from)
        return LOAD_FAIL(context, span->node_ids.until,
                         "\"until\" is %g s; expected a time after \"from\", which is %g s", span->until, span->from);
    if (2 * span->ramp > span->until - span->from + TIME_STEP_EPSILON)
        return LOAD_FAIL(context, span->node_ids.ramp,
                         "\"ramp\" is %g s; expected at most half of the span, which is %g s", span->ramp,
                         (span->until - span->from) / 2);
    if (span->from < previous_end)
        return LOAD_FAIL(context, span->node_id, "this span starts at %g s, and overlaps one that ends at %g s",
                         span->from, previous_end);
    return true;
}

time_warp load_slow_motion(const load_context *context, slow_motion_list list) {
    VEC(slow_motion_spec) spans = {};
    for (int i = 0; i < list.count; i++) VEC_PUSH(spans, list.items[i]);
    VEC_SORT(spans, compare_spans);
    time_warp warp = {};
    double previous_end = 0;
    for (int i = 0; i < spans.count && load_should_continue(context); i++) {
        const slow_motion_spec *span = &spans.items[i];
        if (!check_span(context, span, previous_end)) continue;
        time_warp_append_span(&warp, (time_warp_span){span->from, span->until, span->speed, span->ramp});
        previous_end = span->until;
    }
    mem_free(spans.items);
    return warp;
}

void load_check_slow_motion_range(const load_context *context, slow_motion_list list, double duration) {
    for (int i = 0; i < list.count; i++) {
        const slow_motion_spec *span = &list.items[i];
        if (span->from < duration) continue;
        const string_buffer message = string_buffer_format(
            "this span has no effect, because it starts at %g s and \"duration\" is %g s", span->from, duration);
        load_report_warning(context, span->node_id, message.text);
    }
}
