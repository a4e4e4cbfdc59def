/* Detects changes in the shapes that keep precipitation off the ground, and integrates the ground under the old ones.
 */
#include "core/sim/shelter_history.h"

#include "core/scene/object_id.h"
#include "core/sim/debris_instances.h"
#include "core/sim/fog_memory.h"

#include <string.h>

/* A transition ends when each of its values is this close to that of the surrounding ground. */
static constexpr double MAX_SETTLED_DIFFERENCE = 0.002;

typedef enum { SHAPE_NONE, SHAPE_MODEL, SHAPE_FRAGMENTS } shape_kind;

/* A change of any member starts a transition. */
typedef struct {
    shape_kind kind;
    bool is_moved;
    int fragment_count; /* Those that are attached. */
} shape_key;

/* The geometry with which an object occludes precipitation. */
typedef struct {
    shape_key key;
    affine_transform motion;
    piece_list pieces;             /* For SHAPE_FRAGMENTS: a reference to the geometry of `fragments`. */
    VEC(frame_fragment) fragments; /* Those that are attached. */
} shelter_shape;

typedef struct {
    shelter_shape shape; /* As last seen. */
    bool is_in_sight;
} tracked_object;

typedef struct {
    int changeable_index;
    shelter_shape shape;
    bool is_present; /* The shape is the restored object. Otherwise it is one that the object had earlier. */
    ground_state ground;
} shelter_transition;

struct shelter_history {
    tracked_object *objects; /* One for each changeable object. */
    int object_count;
    double previous_snow_cover; /* Of the open ground, at the end of the last step. */
    /* Where two overlap, the later one applies. There are at most FRAME_MAX_SHELTERS. */
    VEC(shelter_transition) transitions;
};

static shelter_shape clone_shape(const shelter_shape *shape) {
    shelter_shape clone = *shape;
    if (shape->key.kind != SHAPE_FRAGMENTS) return clone;
    clone.pieces = piece_list_retain(shape->pieces);
    clone.fragments = VEC_CLONE(shape->fragments);
    return clone;
}

static void free_shape(shelter_shape *shape) {
    piece_list_release(&shape->pieces);
    mem_free(shape->fragments.items);
}

static bool is_initial_shape(shape_key key) {
    return key.kind == SHAPE_MODEL && !key.is_moved;
}

static int get_object_index(const sim_state *sim, int changeable_index) {
    return sim->scenario->props.changeable_objects.items[changeable_index];
}

shelter_history *shelter_history_create(const sim_state *sim) {
    const int count = sim->scenario->props.changeable_objects.count;
    shelter_history *history = MEM_NEW(shelter_history, 1);
    *history = (shelter_history){MEM_NEW(tracked_object, count), .object_count = count};
    for (int i = 0; i < count; i++) {
        history->objects[i].shape = (shelter_shape){{.kind = SHAPE_MODEL}, .motion = TRANSFORM_IDENTITY};
        history->objects[i].is_in_sight =
            !sim_is_fog_enabled(sim) || fog_memory_is_object_in_sight(sim->memory, get_object_index(sim, i));
    }
    return history;
}

shelter_history *shelter_history_clone(const shelter_history *history) {
    shelter_history *clone = MEM_COPY(history, 1);
    clone->objects = MEM_COPY(history->objects, history->object_count);
    for (int i = 0; i < history->object_count; i++) clone->objects[i].shape = clone_shape(&history->objects[i].shape);
    clone->transitions = VEC_CLONE(history->transitions);
    for (int i = 0; i < history->transitions.count; i++)
        clone->transitions.items[i].shape = clone_shape(&history->transitions.items[i].shape);
    return clone;
}

void shelter_history_destroy(shelter_history *history) {
    if (!history) return;
    for (int i = 0; i < history->object_count; i++) free_shape(&history->objects[i].shape);
    for (int i = 0; i < history->transitions.count; i++) free_shape(&history->transitions.items[i].shape);
    mem_free(history->objects);
    mem_free(history->transitions.items);
    mem_free(history);
}

static void remove_transition(shelter_history *history, int index) {
    shelter_transition *transition = &history->transitions.items[index];
    free_shape(&transition->shape);
    history->transitions.count--;
    memmove(transition, transition + 1, (size_t)(history->transitions.count - index) * sizeof *transition);
}

/* A present shape goes first, so that the object's earlier shapes apply where they overlap it. */
static void add_transition(shelter_history *history, shelter_transition transition) {
    if (history->transitions.count == FRAME_MAX_SHELTERS) remove_transition(history, 0);
    const int last = VEC_PUSH(history->transitions, transition);
    if (!transition.is_present) return;
    memmove(history->transitions.items + 1, history->transitions.items, (size_t)last * sizeof transition);
    history->transitions.items[0] = transition;
}

/* Returns null if the object has not been restored recently. */
static shelter_transition *find_present_transition(const shelter_history *history, int changeable_index) {
    for (int i = 0; i < history->transitions.count; i++) {
        shelter_transition *transition = &history->transitions.items[i];
        if (transition->is_present && transition->changeable_index == changeable_index) return transition;
    }
    return nullptr;
}

static double compute_ground_difference(ground_state first, ground_state second) {
    const double water = MAX(fabs(first.wetness - second.wetness), fabs(first.puddle_level - second.puddle_level));
    return MAX(water, fabs(first.snow_cover - second.snow_cover));
}

static bool is_covered(const shelter_history *history, const shelter_transition *transition) {
    return !transition->shape.key.is_moved &&
           is_initial_shape(history->objects[transition->changeable_index].shape.key);
}

static void remove_settled_transitions(shelter_history *history, ground_state open_ground) {
    for (int i = 0; i < history->transitions.count;) {
        const shelter_transition *transition = &history->transitions.items[i];
        bool is_settled = compute_ground_difference(transition->ground, open_ground) < MAX_SETTLED_DIFFERENCE;
        if (transition->is_present) {
            is_settled = compute_ground_difference(transition->ground, (ground_state){}) < MAX_SETTLED_DIFFERENCE;
        } else if (is_covered(history, transition)) {
            is_settled = !find_present_transition(history, transition->changeable_index);
        }
        if (is_settled) {
            remove_transition(history, i);
        } else {
            i++;
        }
    }
}

static shape_key compute_shape_key(const sim_state *sim, const shatter_rules *rules, int breakable,
                                   const entity_appearance *appearance) {
    if (!appearance->is_known) return (shape_key){};
    if (!appearance->is_broken) return (shape_key){SHAPE_MODEL, .is_moved = appearance->is_moved};
    const shatter_status status = shatter_get_status(sim->shatter, rules, breakable);
    if (status.state != SHATTER_DAMAGED) return (shape_key){};
    int count = 0;
    for (int i = 0; i < status.pieces.count; i++)
        count += shatter_get_fragment(sim->shatter, breakable, i).state == FRAGMENT_ATTACHED;
    return (shape_key){SHAPE_FRAGMENTS, appearance->is_moved, count};
}

static shelter_shape capture_shape(const sim_state *sim, const shatter_rules *rules, int breakable, shape_key key) {
    shelter_shape shape = {.key = key};
    if (key.kind != SHAPE_FRAGMENTS) return shape;
    shape.pieces = piece_list_retain(shatter_get_status(sim->shatter, rules, breakable).pieces);
    for (int i = 0; i < shape.pieces.count; i++)
        if (shatter_get_fragment(sim->shatter, breakable, i).state == FRAGMENT_ATTACHED)
            VEC_PUSH(shape.fragments, debris_instances_make_live_fragment(sim, rules, breakable, shape.pieces, i));
    return shape;
}

/* The object at `changeable_index` has just had `previous` replaced. */
static void start_transitions(shelter_history *history, const sim_state *sim, int changeable_index,
                              const shelter_shape *previous) {
    shelter_transition *present = find_present_transition(history, changeable_index);
    if (present) {
        present->is_present = false;
    } else if (previous->key.kind != SHAPE_NONE) {
        add_transition(history, (shelter_transition){changeable_index, .shape = clone_shape(previous)});
    }
    const shelter_shape *shape = &history->objects[changeable_index].shape;
    if (is_initial_shape(shape->key))
        add_transition(history,
                       (shelter_transition){changeable_index, *shape, true, weather_get_open_ground(&sim->weather)});
}

static void update_object(shelter_history *history, const sim_state *sim, const shatter_rules *rules,
                          int changeable_index) {
    tracked_object *tracked = &history->objects[changeable_index];
    const int object = get_object_index(sim, changeable_index);
    const bool has_fog = sim_is_fog_enabled(sim), was_in_sight = tracked->is_in_sight;
    tracked->is_in_sight = !has_fog || fog_memory_is_object_in_sight(sim->memory, object);
    if (!tracked->is_in_sight) return;

    const entity_appearance appearance =
        has_fog ? fog_memory_get_object(sim->memory, object) : appearance_get_live_object(sim, rules, object);
    const int breakable = sim->scenario->objects.items[object].breakable;
    const shape_key key = compute_shape_key(sim, rules, breakable, &appearance);
    shelter_shape previous = tracked->shape;
    const bool has_changed = key.kind != previous.key.kind || key.is_moved != previous.key.is_moved ||
                             key.fragment_count != previous.key.fragment_count;
    if (has_changed) tracked->shape = capture_shape(sim, rules, breakable, key);
    tracked->shape.motion = appearance.is_moved ? appearance.motion : TRANSFORM_IDENTITY;
    if (!has_changed) return;
    if (was_in_sight) {
        start_transitions(history, sim, changeable_index, &previous);
    } else {
        for (int i = history->transitions.count - 1; i >= 0; i--)
            if (history->transitions.items[i].changeable_index == changeable_index) remove_transition(history, i);
    }
    free_shape(&previous);
}

void shelter_history_step(shelter_history *history, const sim_state *sim, const weather_input *input, double dt) {
    for (int i = 0; i < history->transitions.count; i++) {
        shelter_transition *transition = &history->transitions.items[i];
        transition->ground =
            weather_step_local_ground(transition->ground, &sim->weather, input, history->previous_snow_cover,
                                      is_covered(history, transition), dt);
    }
    history->previous_snow_cover = sim->weather.snow_cover;
    const shatter_rules rules = sim_make_shatter_settings(sim).rules;
    for (int i = 0; i < history->object_count; i++) update_object(history, sim, &rules, i);
    remove_settled_transitions(history, weather_get_open_ground(&sim->weather));
}

ground_state shelter_history_get_ground(const shelter_history *history, const sim_state *sim, int changeable_index) {
    for (int i = history->transitions.count - 1; i >= 0; i--) {
        const shelter_transition *transition = &history->transitions.items[i];
        if (transition->changeable_index == changeable_index && is_initial_shape(transition->shape.key))
            return transition->ground;
    }
    const bool is_sheltered = is_initial_shape(history->objects[changeable_index].shape.key);
    return is_sheltered ? (ground_state){} : weather_get_open_ground(&sim->weather);
}

void shelter_history_add_to_frame(const shelter_history *history, const sim_state *sim, frame_data *frame,
                                  frame_builder *builder) {
    builder->shelters.count = 0;
    if (history->transitions.count == 0 || !sim_is_shatter_enabled(sim)) return;
    for (int i = 0; i < history->transitions.count; i++) {
        const shelter_transition *transition = &history->transitions.items[i];
        const shelter_shape *shape = &transition->shape;
        const scenario_object *object =
            &sim->scenario->objects.items[get_object_index(sim, transition->changeable_index)];
        frame_shelter shelter = {.instance = {.transform = shape->motion,
                                              .opacity = 1,
                                              .id_color = object_id_compute_color(OBJECT_ID_INTACT, object->id_number)},
                                 .object_to_world = transform_compose(&shape->motion, &object->base_transform),
                                 .is_present = transition->is_present,
                                 .wetness = (float)transition->ground.wetness,
                                 .snow_cover = (float)transition->ground.snow_cover,
                                 .puddle_level = (float)transition->ground.puddle_level};
        if (shape->key.kind == SHAPE_MODEL) {
            shelter.instance.model = &object->model;
            if (object->breakable >= 0)
                shelter.debris.source_part = &sim->scenario->breakables.items[object->breakable].source_part;
        } else {
            const int first = builder->fragments.count;
            for (int index = 0; index < shape->fragments.count; index++)
                VEC_PUSH(builder->fragments, shape->fragments.items[index]);
            shelter.debris = debris_instances_make_debris(sim, object->breakable, first, builder);
        }
        VEC_PUSH(builder->shelters, shelter);
    }
    frame->shatter.fragments = builder->fragments.items;
    frame->weather.shelters = builder->shelters.items;
    frame->weather.shelter_count = builder->shelters.count;
}
