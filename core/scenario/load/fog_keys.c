/* Load stage: rejects the keys of `fog` that its mode does not use. */
#include "core/scenario/load/stages.h"

/* `values` is `fog`, or the changes that one event makes to it. */
static void check_keys(const load_context *context, const fog_spec *fog, const fog_spec *values) {
    const bool is_grid = fog->mode == FOG_MODE_GRID;
    const cJSON *mode = load_get_node(context, fog->node_ids.mode);
    const field_descriptor *fields = field_find_descriptor(&scenario_spec_type, "fog")->type->fields;
    const char *bytes = (const char *)values;
    for (const field_descriptor *field = fields; field->key; field++) {
        const cJSON *node = load_get_node(context, *(const json_node_id *)(bytes + field->node_id_offset));
        if (!node || !fog_spec_is_field_unused(values, fog->mode, bytes + field->offset)) continue;
        /* An override, a variant or an extending file may run a file in the other mode, which ignores its keys. */
        if (mode && json_get_precedence(context->document, mode) > json_get_precedence(context->document, node))
            continue;
        LOAD_FAIL_AT_NODE(
            context, node,
            "this is for the mode \"%s\", and the fog's is \"%s\"; in that mode, the sight range is set by %s",
            is_grid ? "rooms" : "grid", is_grid ? "grid" : "rooms",
            is_grid ? "\"radius\"" : "\"near_radius\" and \"forward_distance\"");
    }
}

void load_validate_fog_keys(const load_context *context, const fog_spec *fog, const scenario_event_list *events) {
    if (load_has_invalid_field(context, fog->node_id, "mode")) return;
    check_keys(context, fog, fog);
    for (int i = 0; i < events->count && load_should_continue(context); i++) {
        const fog_spec changes = load_apply_event(&(scenario_spec){}, &events->items[i]).fog;
        check_keys(context, fog, &changes);
    }
}
