#include "render/trace/light_tracer.h"

#include "core/frame/known_terrain.h"
#include "render/image/simd.h"

static constexpr float AMBIENT_RANGE = 2.5F; /* Meters. */
static constexpr float MIN_AMBIENT_RANGE = 0.1F;
static constexpr float CLEAR_SUN_RADIUS = 0.025F; /* Radians. */
static constexpr float CLOUDED_SUN_RADIUS = 0.12F;
static constexpr float SUN_DISTANCE = 1e4F;
static constexpr float FLAME_RADIUS = 0.09F; /* Meters. */
/* A light is enclosed if this fraction of the rays from it hit something within this many meters. */
static constexpr float ENCLOSED_FRACTION = 0.85F;
static constexpr float MAX_ENCLOSURE_RADIUS = 0.45F;
static constexpr int PROBE_PATTERN_SIZE = 32; /* For each hemisphere. */

/* The rays of a receiver have the directions x * `tangent` + y * `bitangent` + z * `axis`. */
typedef struct {
    float origin[3][RAY_PACKET_SIZE], face_normal[3][RAY_PACKET_SIZE];
    float axis[3][RAY_PACKET_SIZE], tangent[3][RAY_PACKET_SIZE], bitangent[3][RAY_PACKET_SIZE];
    float length[RAY_PACKET_SIZE]; /* Negative if the receiver faces away from the light. */
    int first_sample[RAY_PACKET_SIZE];
} cone_packet;

/* Probes the surroundings of a lamp. Its disc must not reach through a wall beside it, and a lantern that is part of a
 * larger mesh must not black it out. */
static traced_light make_lamp(const ray_scene *scene, const scene_light *light) {
    const ray_query query = {RAY_LAMP, light->position, false};
    const disc_sample *pattern = sample_pattern_get_disc(PROBE_PATTERN_SIZE);
    float min_distance = INFINITY, max_distance = 0;
    int hit_count = 0;
    for (int first = 0; first < 2 * PROBE_PATTERN_SIZE; first += RAY_PACKET_SIZE) {
        traced_rays rays = traced_rays_make();
        for (int lane = 0; lane < RAY_PACKET_SIZE; lane++) {
            const disc_sample *sample = &pattern[(first + lane) % PROBE_PATTERN_SIZE];
            /* The inverse of Lambert's equal-area projection. */
            const float height = sample->z * sample->z, scale = sqrtf(1 + height);
            const vec3s direction = {
                {sample->x * scale, first < PROBE_PATTERN_SIZE ? height : -height, sample->y * scale}};
            traced_rays_set(&rays, lane, light->position, direction, MAX_ENCLOSURE_RADIUS, 0);
        }
        ray_hit hits[RAY_PACKET_SIZE];
        ray_scene_find_hits(scene, &query, &rays, hits);
        for (int lane = 0; lane < RAY_PACKET_SIZE; lane++) {
            if (hits[lane].source < 0) continue;
            hit_count++;
            min_distance = MIN(min_distance, hits[lane].distance);
            max_distance = MAX(max_distance, hits[lane].distance);
        }
    }
    constexpr float MARGIN = 1.25F;
    /* Rays that end before the housing need not be filtered through it. */
    constexpr float MAX_CLEARANCE = 0.3F;
    if ((float)hit_count >= ENCLOSED_FRACTION * 2 * PROBE_PATTERN_SIZE)
        return (traced_light){true, light->position, FLAME_RADIUS, MARGIN * max_distance, light};
    return (traced_light){true, light->position, MIN(FLAME_RADIUS, min_distance / MARGIN),
                          MIN(MAX_CLEARANCE, min_distance / 2), light};
}

void light_tracer_begin(light_tracer *tracer, const ray_scene *scene, const frame_data *frame) {
    const frame_lighting *lighting = &frame->lighting;
    const scene_light *torch = &frame->hero.torch.light;
    const float cloud_cover = MIN(frame->weather.rain + frame->weather.snow, 1.0F);
    tracer->scene = scene;
    tracer->frame = frame;
    tracer->lights.count = 0;
    VEC_PUSH(tracer->lights, (traced_light){.casts_shadows = true});
    VEC_PUSH(tracer->lights, (traced_light){lighting->sun_casts_shadows && glms_vec3_max(lighting->sun_color) > 0,
                                            lighting->sun_direction,
                                            .radius = glm_lerp(CLEAR_SUN_RADIUS, CLOUDED_SUN_RADIUS, cloud_cover)});
    VEC_PUSH(tracer->lights, (traced_light){frame->hero.has_torch, torch->position, FLAME_RADIUS, FLAME_RADIUS, torch});
    for (int i = 0; i < frame->point_light_count; i++) {
        const scene_light *light = &frame->point_lights[i].light;
        VEC_PUSH(tracer->lights, glms_vec3_max(light->color) > 0 ? make_lamp(scene, light) : (traced_light){});
    }
}

static inline void set_lane(float vectors[3][RAY_PACKET_SIZE], int lane, vec3s value) {
    vectors[0][lane] = value.x;
    vectors[1][lane] = value.y;
    vectors[2][lane] = value.z;
}

static inline vec3s get_lane(const float vectors[3][RAY_PACKET_SIZE], int lane) {
    return (vec3s){{vectors[0][lane], vectors[1][lane], vectors[2][lane]}};
}

static inline void make_cones(const traced_light *light, int light_index, const light_receiver *receivers, int count,
                              cone_packet *restrict cones) {
    const bool is_ambient = light_index == TRACED_AMBIENT, is_sun = light_index == TRACED_SUN;
    float normals[3][RAY_PACKET_SIZE], cosines[RAY_PACKET_SIZE];
    for (int lane = 0; lane < RAY_PACKET_SIZE; lane++) {
        const light_receiver *receiver = &receivers[MIN(lane, count - 1)];
        set_lane(cones->origin, lane,
                 light_tracer_offset_origin(receiver->position, receiver->face_normal, receiver->pixel_size));
        set_lane(cones->face_normal, lane, receiver->face_normal);
        set_lane(normals, lane, receiver->normal);
        cones->first_sample[lane] = receiver->first_sample;
    }
    const float origin_weight = is_ambient || is_sun ? 0 : 1, normal_weight = is_ambient ? 1 : 0;
    const float radius = is_ambient ? 1 : light->radius, scale = is_ambient ? 1 : is_sun ? SUN_DISTANCE : 1;
    for (int lane = 0; lane < RAY_PACKET_SIZE; lane++) {
        const vec3s normal = get_lane(normals, lane);
        const vec3s axis =
            glms_vec3_add(glms_vec3_sub(light->position, glms_vec3_scale(get_lane(cones->origin, lane), origin_weight)),
                          glms_vec3_scale(normal, normal_weight));
        const float inverse_distance = 1 / sqrtf(glms_vec3_norm2(axis) + FLT_MIN);
        const vec3s across = glms_vec3_cross(axis, SAMPLE_TANGENT_POLE);
        const vec3s tangent = glms_vec3_scale(across, radius / sqrtf(glms_vec3_norm2(across) + FLT_MIN));
        set_lane(cones->axis, lane, axis);
        set_lane(cones->tangent, lane, tangent);
        set_lane(cones->bitangent, lane, glms_vec3_scale(glms_vec3_cross(axis, tangent), inverse_distance));
        cosines[lane] = glms_vec3_dot(axis, normal) * inverse_distance;
        cones->length[lane] = scale - light->clearance * inverse_distance;
    }
    /* A condition in the loop above would prevent its vectorization. */
    for (int lane = 0; lane < RAY_PACKET_SIZE; lane++) {
        const float length = MAX(cones->length[lane], 0.0F);
        const bool is_lit = (lane < count) & (cosines[lane] > MIN_LIGHT_COSINE);
        cones->length[lane] = is_lit ? length : -1;
    }
}

/* Sets `rays` to sample `offset` of each cone. A ray that would start into its own face is bent along it, so that the
 * facets of a smooth surface do not show at the edge of its lit side. */
static inline void make_rays(const cone_packet *cones, const disc_sample *pattern, int offset, bool is_ambient,
                             traced_rays *restrict rays) {
    constexpr float MIN_ELEVATION = 0.01F;
    float xs[RAY_PACKET_SIZE], ys[RAY_PACKET_SIZE], zs[RAY_PACKET_SIZE], scales[RAY_PACKET_SIZE];
    for (int lane = 0; lane < RAY_PACKET_SIZE; lane++) {
        const disc_sample *sample = &pattern[cones->first_sample[lane] + offset];
        xs[lane] = sample->x;
        ys[lane] = sample->y;
        zs[lane] = is_ambient ? sample->z : 1;
        /* Rays of different lengths make an occluder count for less with distance. */
        scales[lane] = is_ambient ? MIN_AMBIENT_RANGE + AMBIENT_RANGE * sample->fraction * sample->fraction : 1;
    }
    for (int lane = 0; lane < RAY_PACKET_SIZE; lane++) {
        const vec3s face_normal = get_lane(cones->face_normal, lane);
        const vec3s direction =
            glms_vec3_add(glms_vec3_add(glms_vec3_scale(get_lane(cones->tangent, lane), xs[lane]),
                                        glms_vec3_scale(get_lane(cones->bitangent, lane), ys[lane])),
                          glms_vec3_scale(get_lane(cones->axis, lane), zs[lane]));
        const float shortfall = MIN_ELEVATION - glms_vec3_dot(direction, face_normal);
        traced_rays_set(rays, lane, get_lane(cones->origin, lane),
                        glms_vec3_add(direction, glms_vec3_scale(face_normal, MAX(shortfall, 0.0F))),
                        cones->length[lane] * scales[lane], cones->first_sample[lane] + offset);
    }
}

/* The ground is a plane that is not in the BVH. It occludes only ambient light. */
static inline void stop_rays_at_ground(traced_rays *rays) {
    for (int lane = 0; lane < RAY_PACKET_SIZE; lane++) {
        const bool is_stopped =
            (rays->org_y[lane] > 0) & (rays->org_y[lane] + rays->tfar[lane] * rays->dir_y[lane] < 0);
        rays->tfar[lane] = is_stopped ? -1 : rays->tfar[lane];
    }
}

SIMD_TARGET_CLONES void light_tracer_compute_visibilities(const light_tracer *tracer, int light_index,
                                                          sample_range samples, const light_receiver *receivers,
                                                          int receiver_count, float *visibilities) {
    const traced_light *light = &tracer->lights.items[light_index];
    const bool is_ambient = light_index == TRACED_AMBIENT;
    const ray_query query = {light_index < TRACED_TORCH    ? RAY_SKY
                             : light_index == TRACED_TORCH ? RAY_TORCH
                                                           : RAY_LAMP,
                             light->position, !is_ambient};
    const disc_sample *pattern = sample_pattern_get_disc(samples.pattern_size);
    const bool has_ground = known_terrain_has_ground_plane(tracer->frame);
    traced_rays rays = traced_rays_make();
    for (int first = 0; first < receiver_count; first += RAY_PACKET_SIZE) {
        const int count = MIN(RAY_PACKET_SIZE, receiver_count - first);
        cone_packet cones;
        make_cones(light, light_index, &receivers[first], count, &cones);
        int unoccluded_counts[RAY_PACKET_SIZE] = {};
        for (int offset = 0; offset < samples.count; offset++) {
            make_rays(&cones, pattern, offset, is_ambient, &rays);
            if (is_ambient && has_ground) stop_rays_at_ground(&rays);
            ray_scene_test_occlusion(tracer->scene, &query, &rays);
            for (int lane = 0; lane < RAY_PACKET_SIZE; lane++) unoccluded_counts[lane] += rays.tfar[lane] >= 0;
        }
        for (int lane = 0; lane < count; lane++)
            visibilities[first + lane] = (float)unoccluded_counts[lane] / (float)samples.count;
    }
}
