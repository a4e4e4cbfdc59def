/* Material overrides, and mean colors by point sampling. */
#include "core/scene/part_material.h"

static constexpr int SAMPLES_PER_AXIS = 8;
static constexpr int SAMPLE_COUNT = SAMPLES_PER_AXIS * SAMPLES_PER_AXIS;

scene_material part_material_resolve_submesh(const scene_part *part, const scene_submesh *submesh) {
    scene_material material = part->material;
    if (!part->overrides.color && !material.image) material.color = submesh->color;
    if (!part->overrides.texture) {
        material.image = submesh->image;
        material.details = submesh->details;
    }
    /* The factors of a metallic-roughness map are usually 1, which without the map would give rough metal. */
    if (part->overrides.texture && submesh->details && submesh->details->metallic_roughness_map.image) return material;
    if (!part->overrides.roughness) material.roughness = submesh->roughness;
    if (!part->overrides.metalness) material.metalness = submesh->metalness;
    return material;
}

/* The image repeats. */
static const uint8_t *sample_texel(const image_buffer *image, float u, float v) {
    const int x = (int)((u - floorf(u)) * (float)image->width), y = (int)((ceilf(v) - v) * (float)image->height);
    return image_get_pixel(image, MIN(x, image->width - 1), MIN(y, image->height - 1));
}

float part_material_compute_masked_fraction(const scene_mesh *mesh, int triangle) {
    constexpr int GRID_SIZE = 4;
    constexpr int ALPHA_CHANNEL = 3;
    if (mesh->submesh_count == 0) return 0;
    const scene_submesh *submesh = &mesh->submeshes[scene_mesh_find_submesh(mesh, triangle)];
    const material_details *details = submesh->details;
    if (!details || details->alpha_mode != ALPHA_MASK || !submesh->image || submesh->image->channels <= ALPHA_CHANNEL)
        return 0;
    const int *indices = &mesh->indices[3 * triangle];
    const vec2s origin = mesh->vertices[indices[0]].uv, first = mesh->vertices[indices[1]].uv,
                second = mesh->vertices[indices[2]].uv;
    int sample_count = 0, masked_count = 0;
    for (int row = 0; row < GRID_SIZE; row++) {
        for (int column = 0; row + column < GRID_SIZE; column++, sample_count++) {
            const float along_first = ((float)row + 1.0F / 3) / GRID_SIZE,
                        along_second = ((float)column + 1.0F / 3) / GRID_SIZE;
            const uint8_t *texel = sample_texel(
                submesh->image, origin.x + along_first * (first.x - origin.x) + along_second * (second.x - origin.x),
                origin.y + along_first * (first.y - origin.y) + along_second * (second.y - origin.y));
            masked_count += details->alpha * texel[ALPHA_CHANNEL] < details->alpha_cutoff * UINT8_MAX;
        }
    }
    return (float)masked_count / (float)sample_count;
}

static vec3s sample_color(const scene_material *material, float u, float v) {
    if (!material->image) return material->color;
    const uint8_t *texel = sample_texel(material->image, u, v);
    return glms_vec3_mul(material->color, color_from_srgb((uint32_t)(texel[0] << 16 | texel[1] << 8 | texel[2])));
}

static vec3s compute_image_mean(const scene_material *material) {
    vec3s sum = glms_vec3_zero();
    for (int row = 0; row < SAMPLES_PER_AXIS; row++)
        for (int column = 0; column < SAMPLES_PER_AXIS; column++)
            sum = glms_vec3_add(sum, sample_color(material, ((float)column + 0.5F) / SAMPLES_PER_AXIS,
                                                  ((float)row + 0.5F) / SAMPLES_PER_AXIS));
    return glms_vec3_divs(sum, SAMPLE_COUNT);
}

/* Samples triangle centroids, weighted by area, since a model may use only part of its texture atlas. */
static vec3s compute_mesh_mean(const scene_part *part, const scene_mesh *mesh) {
    vec3s sum = glms_vec3_zero();
    float total_area = 0;
    for (int triangle = 0; triangle < mesh->triangle_count; triangle += 1 + mesh->triangle_count / SAMPLE_COUNT) {
        const int *indices = &mesh->indices[3 * triangle];
        const scene_vertex first = mesh->vertices[indices[0]], second = mesh->vertices[indices[1]],
                           third = mesh->vertices[indices[2]];
        const scene_material material =
            part_material_resolve_submesh(part, &mesh->submeshes[scene_mesh_find_submesh(mesh, triangle)]);
        vec3s color = sample_color(&material, (first.uv.x + second.uv.x + third.uv.x) / 3,
                                   (first.uv.y + second.uv.y + third.uv.y) / 3);
        if (mesh->colors) color = glms_vec3_mul(color, mesh->colors[indices[0]]);
        const float area = glms_vec3_norm(vec3_compute_area_normal(first.position, second.position, third.position));
        sum = glms_vec3_add(sum, glms_vec3_scale(color, area));
        total_area += area;
    }
    return total_area > 0 ? glms_vec3_divs(sum, total_area) : part->material.color;
}

vec3s part_material_compute_mean_color(const scene_part *part, const scene_solid *solid) {
    if (part->material.image) return compute_image_mean(&part->material);
    return solid->mesh ? compute_mesh_mean(part, solid->mesh) : part->material.color;
}
