#include "render/shading/cell_cache.h"

#include "core/frame/known_terrain.h"

/* A wall fades out toward a neighbor whose fog byte is below this. */
static constexpr int MIN_UNFADED_OPACITY = 96;
static constexpr int BYTE_TO_FIELD = 257;
static constexpr float FLOOR_DARKENING_PER_WALL = 0.13F; /* At a vertex of the floor, for each wall that touches it. */
static constexpr float SOLID_ROCK_DARKENING = 0.45F;     /* On top of a wall, where there is wall all around. */

/* One cell of a 3 x 3 neighborhood: two channels, and how well each is known. */
typedef struct {
    int values[2], weights[2];
} field_input;

static void detect_constant(cell_field *field) {
    field->is_constant = true;
    for (int i = 0; i < 9; i++) field->is_constant &= field->samples[i / 3][i % 3] == field->samples[1][1];
}

/* Averages the cells that touch sample (`x`, `z`) and have a bit in `included`. With `fades_out`, the result falls to 0
 * beside a cell that is unknown. */
static uint32_t average_sample(const field_input inputs[9], unsigned included, int x, int z, bool fades_out,
                               bool shares_weight) {
    const int touching[] = {4, 3 + x, 3 * z + 1, 3 * z + x};
    int sums[2] = {}, min_weights[2] = {MIN_UNFADED_OPACITY, MIN_UNFADED_OPACITY}, count = 0;
    for (int i = 0; i < COUNT_OF(touching); i++) {
        if (!(included >> touching[i] & 1)) continue;
        count++;
        for (int channel = 0; channel < 2; channel++) {
            sums[channel] += inputs[touching[i]].values[channel];
            min_weights[channel] = MIN(min_weights[channel], inputs[touching[i]].weights[channel]);
        }
    }
    uint32_t sample = 0;
    for (int channel = 0; channel < 2 && count > 0; channel++) {
        const int weight_sum = shares_weight ? MAX(sums[0], sums[1]) : sums[channel];
        const int mean_weight = CLAMP(weight_sum / count, 1, MIN_UNFADED_OPACITY);
        const int weight = fades_out ? MIN(min_weights[channel], mean_weight) : mean_weight;
        sample |= (uint32_t)(BYTE_TO_FIELD * sums[channel] * weight / (count * mean_weight)) << 16 * channel;
    }
    return sample;
}

static void fill_field(cell_field *field, const field_input inputs[9], unsigned included, bool fades_out,
                       bool shares_weight) {
    bool is_uniform = true;
    for (int i = 0; i < 9; i++)
        is_uniform &= inputs[i].values[0] == inputs[4].values[0] && inputs[i].values[1] == inputs[4].values[1];
    field->is_constant = is_uniform;
    field->samples[1][1] = average_sample(inputs, included, 1, 1, fades_out, shares_weight);
    if (is_uniform) return;
    for (int i = 0; i < 9; i++)
        field->samples[i / 3][i % 3] = average_sample(inputs, included, i % 3, i / 3, fades_out, shares_weight);
    detect_constant(field);
}

/* Floor averages the floor that it is connected to, and a wall all its neighbors. Walls fade out toward what is
 * unknown, and under room fog floor does too, so that no other room is touched. */
static void fill_fog(cell_entry *entry, const frame_fog *fog) {
    const bool is_barrier = known_terrain_is_barrier(fog, entry->cell), has_rooms = fog->rooms.texels != nullptr;
    field_input fog_inputs[9], room_inputs[9];
    unsigned included = 0;
    for (int i = 0; i < 9; i++) {
        const grid_cell cell = {entry->cell.x + i % 3 - 1, entry->cell.z + i / 3 - 1};
        const fog_texel texel = fog_texture_get_texel(&fog->texture, cell);
        const int opacity = MAX(texel.visible, texel.explored);
        fog_inputs[i] = (field_input){{texel.visible, texel.explored}, {opacity, opacity}};
        const room_texel room = has_rooms ? known_terrain_get_room_texel(fog, cell) : (room_texel){};
        room_inputs[i] =
            (field_input){{room.room_visibility, room.cone_weight}, {room.room_visibility, room.cone_weight}};
        if (is_barrier || known_terrain_is_connected(fog, entry->cell, cell)) included |= 1U << i;
    }
    fill_field(&entry->fog, fog_inputs, included, is_barrier || has_rooms, true);
    if (has_rooms) fill_field(&entry->rooms, room_inputs, included, true, false);
}

/* Solid rock is dark, so that corridors stand out from it; but not under grid fog, where that would reveal what lies
 * behind a wall. */
static float compute_vertex_occlusion(const frame_data *frame, int own_level, int level_sum) {
    if (own_level == 0) return 1 - FLOOR_DARKENING_PER_WALL * (float)level_sum / WALL_LEVEL_COUNT;
    const bool has_grid_fog = known_terrain_has_grid_fog(&frame->fog);
    return level_sum == 4 * WALL_LEVEL_COUNT && !has_grid_fog ? 1 - SOLID_ROCK_DARKENING : 1;
}

static void fill_occlusion(cell_entry *entry, const frame_data *frame) {
    const map_grid *map = &frame->terrain->map;
    int levels[3][3];
    for (int i = 0; i < 9; i++) {
        const grid_cell cell = {entry->cell.x + i % 3 - 1, entry->cell.z + i / 3 - 1};
        /* Room fog does not hide the layout. */
        const bool is_wall = rect_contains_cell(map->bounds, cell) && map_is_wall(map, cell);
        levels[i / 3][i % 3] =
            is_wall && frame->fog.rooms.texels ? WALL_LEVEL_COUNT : known_terrain_get_wall_level(frame, cell);
    }
    uint32_t (*samples)[3] = entry->occlusion.samples;
    for (int z = 0; z < 3; z += 2) {
        for (int x = 0; x < 3; x += 2) {
            const int level_sum = levels[1][1] + levels[1][x] + levels[z][1] + levels[z][x];
            samples[z][x] = (uint32_t)(CELL_FIELD_MAX * compute_vertex_occlusion(frame, levels[1][1], level_sum));
        }
        samples[z][1] = (samples[z][0] + samples[z][2]) / 2;
    }
    for (int x = 0; x < 3; x++) samples[1][x] = (samples[0][x] + samples[2][x]) / 2;
    detect_constant(&entry->occlusion);
}

void cell_cache_fill_entry(const cell_cache *cache, cell_entry *entry, grid_cell cell) {
    const frame_data *frame = cache->frame;
    entry->cell = cell;
    entry->generation = cache->generation;
    entry->ground = known_terrain_get_ground(frame, cell);
    if (frame->fog.enabled) fill_fog(entry, &frame->fog);
    fill_occlusion(entry, frame);
    entry->has_occlusion = !entry->occlusion.is_constant || entry->occlusion.samples[1][1] != UINT16_MAX;
    entry->has_constant_fog = !frame->fog.rooms.texels && (!frame->fog.enabled || entry->fog.is_constant);
}
