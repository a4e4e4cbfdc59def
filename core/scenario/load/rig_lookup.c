#include "core/scenario/load/rig_lookup.h"

#include <string.h>

static constexpr int MAX_LISTED_NAMES = 12; /* A message may truncate a longer list. */

typedef enum { NAME_OF_CLIP, NAME_OF_NODE } name_kind;

static int count_names(const scene_rig *rig, name_kind kind) {
    if (!rig) return 0;
    return kind == NAME_OF_CLIP ? rig->clip_count : rig->node_count;
}

static const char *get_name(const scene_rig *rig, name_kind kind, int index) {
    return kind == NAME_OF_CLIP ? rig->clips[index].name : rig->nodes[index].name;
}

static void report_unknown_name(const load_context *context, const scene_rig *rig, name_kind kind, const cJSON *name) {
    VEC(const char *) names = {};
    for (int i = 0; i < count_names(rig, kind); i++)
        if (get_name(rig, kind, i)[0]) VEC_PUSH(names, get_name(rig, kind, i));
    if (kind == NAME_OF_CLIP && names.count == 0 && count_names(rig, kind) > 0) {
        LOAD_FAIL_AT_NODE(context, name, "the model's clips have no names; give an index from 0 to %d",
                          rig->clip_count - 1);
    } else {
        const char *category = kind == NAME_OF_CLIP ? "clip" : "node";
        error_info cause = {};
        unknown_name_set_error(&(unknown_name){category, name->valuestring, names.items, names.count}, &cause);
        json_report_error(context->document, name, context->error, "%s%s", cause.message,
                          names.count > MAX_LISTED_NAMES ? " (\"fogsim inspect MODEL\" lists them all)" : "");
    }
    mem_free(names.items);
}

/* Returns the first index that has the string `name`, or RIG_NONE after reporting an error. */
static int find_name(const load_context *context, const scene_rig *rig, name_kind kind, const cJSON *name) {
    for (int i = 0; i < count_names(rig, kind) && name->valuestring[0]; i++)
        if (strcmp(get_name(rig, kind, i), name->valuestring) == 0) return i;
    report_unknown_name(context, rig, kind, name);
    return RIG_NONE;
}

int rig_lookup_clip(const load_context *context, const scene_rig *rig, json_node_id reference) {
    const cJSON *node = load_get_node(context, reference);
    if (count_names(rig, NAME_OF_CLIP) == 0) {
        LOAD_FAIL_AT_NODE(context, node, "the model has no animation clips");
        return RIG_NONE;
    }
    if (cJSON_IsString(node)) return find_name(context, rig, NAME_OF_CLIP, node);
    if (node->valuedouble < rig->clip_count) return (int)node->valuedouble;
    LOAD_FAIL_AT_NODE(context, node, "expected a clip index from 0 to %d, found %g", rig->clip_count - 1,
                      node->valuedouble);
    return RIG_NONE;
}

bool *rig_lookup_mark_subtrees(const load_context *context, const scene_rig *rig, json_node_id names) {
    bool *is_marked = nullptr;
    const cJSON *list = load_get_node(context, names), *name;
    cJSON_ArrayForEach(name, list) {
        if (!cJSON_IsString(name) || !load_should_continue(context)) continue;
        const int first = find_name(context, rig, NAME_OF_NODE, name);
        if (first == RIG_NONE) continue;
        if (!is_marked) is_marked = MEM_NEW(bool, rig->node_count);
        for (int i = first; i < rig->node_count; i++) {
            const rig_node *node = &rig->nodes[i];
            is_marked[i] |=
                strcmp(node->name, name->valuestring) == 0 || (node->parent != RIG_NONE && is_marked[node->parent]);
        }
    }
    return is_marked;
}

/* `reference` is 0 if the key is omitted. */
static int bind_clip(const load_context *context, const scene_rig *rig, json_node_id reference, clip_role role) {
    if (reference) return rig_lookup_clip(context, rig, reference);
    return rig ? rig_names_find_clip(rig, role) : RIG_NONE;
}

static int bind_hand(const load_context *context, const scene_rig *rig, json_node_id name, hand_side side) {
    return name ? find_name(context, rig, NAME_OF_NODE, load_get_node(context, name)) : rig_names_find_hand(rig, side);
}

/* Evaluates to the json_node_id of `key`, or to 0 unless it has a valid value. */
#define GET_VALID_NODE(spec, key) ((spec)->has.key ? (spec)->node_ids.key : 0)

character_bindings rig_lookup_bindings(const load_context *context, const scene_rig *rig,
                                       const animations_spec *animations, const joints_spec *joints) {
    character_bindings bindings = {{RIG_NONE, RIG_NONE, RIG_NONE}, RIG_NONE, RIG_NONE};
    bindings.clips[CLIP_IDLE] = bind_clip(context, rig, GET_VALID_NODE(animations, idle), CLIP_IDLE);
    bindings.clips[CLIP_WALK] = bind_clip(context, rig, GET_VALID_NODE(animations, walk), CLIP_WALK);
    if (!joints) return bindings;
    bindings.clips[CLIP_SWING] = bind_clip(context, rig, GET_VALID_NODE(animations, swing), CLIP_SWING);
    if (character_get_default_clip(&bindings) != RIG_NONE) {
        bindings.torch_node = bind_hand(context, rig, GET_VALID_NODE(joints, torch), HAND_LEFT);
        bindings.sword_node = bind_hand(context, rig, GET_VALID_NODE(joints, sword), HAND_RIGHT);
    } else if ((joints->has.torch || joints->has.sword) && !load_has_errors(context)) {
        LOAD_FAIL(context, joints->node_id, "only an animated hero has joints; name a clip in \"animations\"");
    }
    return bindings;
}
