#include "render/shading/emission_buffer.h"

#include "render/shading/kernel.h"

#include <string.h>

static int get_tile_index(const emission_buffer *buffer, pixel_rect tile) {
    return tile.y / TILE_HEIGHT * (buffer->tiled_rect.width / TILE_WIDTH) + tile.x / TILE_WIDTH;
}

void emission_buffer_free(emission_buffer *buffer) {
    mem_free(buffer->pixels);
    mem_free(buffer->has_tile);
    mem_free(buffer->tiles.items);
}

void emission_buffer_begin(emission_buffer *buffer, pixel_rect tiled_rect) {
    if (tiled_rect.width != buffer->tiled_rect.width || tiled_rect.height != buffer->tiled_rect.height) {
        emission_buffer_free(buffer);
        *buffer = (emission_buffer){.tiled_rect = tiled_rect};
    }
    for (int i = 0; i < buffer->tiles.count; i++) {
        const pixel_rect tile = buffer->tiles.items[i];
        buffer->has_tile[get_tile_index(buffer, tile)] = false;
        for (int y = tile.y; y < tile.y + TILE_HEIGHT; y++)
            memset(&buffer->pixels[y * tiled_rect.width + tile.x], 0, TILE_WIDTH * sizeof *buffer->pixels);
    }
    buffer->tiles.count = 0;
}

bool emission_buffer_has_tile(const emission_buffer *buffer, pixel_rect tile) {
    return buffer->has_tile && buffer->has_tile[get_tile_index(buffer, tile)];
}

uint32_t *emission_buffer_add_tile(emission_buffer *buffer, pixel_rect tile) {
    if (!buffer->has_tile) {
        const int pixel_count = buffer->tiled_rect.width * buffer->tiled_rect.height;
        buffer->pixels = MEM_NEW(uint32_t, pixel_count + KERNEL_MAX_LANES);
        buffer->has_tile = MEM_NEW(bool, pixel_count / (TILE_WIDTH * TILE_HEIGHT));
    }
    if (!emission_buffer_has_tile(buffer, tile)) VEC_PUSH(buffer->tiles, tile);
    buffer->has_tile[get_tile_index(buffer, tile)] = true;
    return &buffer->pixels[tile.y * buffer->tiled_rect.width + tile.x];
}
