/* Models made of parts and lights. Colors are linear RGB. */
#pragma once

#include "core/math/color.h"
#include "core/scene/material.h"
#include "core/scene/skinned_mesh.h"

struct scene_part {
    int solid; /* Index into the scene's solids. */
    affine_transform transform;
    scene_material material;
    struct {
        bool color, texture, roughness, metalness;
    } overrides;                     /* The members of `material` that override those of a submesh. */
    const part_animation *animation; /* Null for a rigid part. */
};

/* Returns the parts of a compound, or else `part` alone. */
static inline scene_part_list scene_part_list_components(const scene_solid *solids, const scene_part *part) {
    const scene_solid *solid = &solids[part->solid];
    return solid->kind == SOLID_COMPOUND ? solid->parts : (scene_part_list){part, 1};
}

typedef struct {
    vec3s position;
    vec3s color; /* Premultiplied by the intensity. */
    float range, decay;
    float flicker;          /* The flicker amplitude: 0 for none, 1 for a torch. */
    float flame_height;     /* In meters; 0 for no flame. */
    bool is_weather_driven; /* The intensity is multiplied by the overcast fraction. */
} scene_light;

/* A group of parts and lights. */
typedef struct {
    const scene_part *parts;
    const scene_light *lights;
    int part_count, light_count;
    aabb bounds;
    unsigned surface_mask; /* A bit for each scene_surface among its parts. */
    bool is_floor;         /* It is a floor tile of a kit, and casts no shadow. */
    bool is_wall;          /* It is a piece of a kit's wall. */
} scene_model;

static inline bool scene_model_is_animated(const scene_model *model) {
    for (int i = 0; i < model->part_count; i++)
        if (model->parts[i].animation) return true;
    return false;
}
