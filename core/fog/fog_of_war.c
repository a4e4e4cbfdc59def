/* Dispatch between grid fog and room fog. */
#include "core/fog/fog_of_war.h"

/* Exactly one member is not null. */
struct fog_of_war {
    fog_grid *grid;
    room_fog *rooms;
};

fog_of_war *fog_of_war_create_from_grid(fog_grid *grid) {
    fog_of_war *fog = MEM_NEW(fog_of_war, 1);
    fog->grid = grid;
    return fog;
}

fog_of_war *fog_of_war_create_from_rooms(room_fog *rooms) {
    fog_of_war *fog = MEM_NEW(fog_of_war, 1);
    fog->rooms = rooms;
    return fog;
}

fog_of_war *fog_of_war_clone(const fog_of_war *fog) {
    if (fog->rooms) return fog_of_war_create_from_rooms(room_fog_clone(fog->rooms));
    return fog_of_war_create_from_grid(fog_clone(fog->grid));
}

void fog_of_war_destroy(fog_of_war *fog) {
    if (!fog) return;
    fog_destroy(fog->grid);
    room_fog_destroy(fog->rooms);
    mem_free(fog);
}

void fog_of_war_set_wall(fog_of_war *fog, grid_cell cell, bool is_wall) {
    if (fog->rooms) {
        room_fog_set_wall(fog->rooms, cell, is_wall);
    } else {
        fog_set_wall(fog->grid, cell, is_wall);
    }
}

void fog_of_war_set_explored(fog_of_war *fog, grid_cell cell, float explored) {
    if (fog->rooms) {
        room_fog_set_explored(fog->rooms, cell, explored);
    } else {
        fog_set_explored(fog->grid, cell, explored);
    }
}

void fog_of_war_clear(fog_of_war *fog) {
    if (fog->rooms) {
        room_fog_clear(fog->rooms);
    } else {
        fog_clear(fog->grid);
    }
}

bool fog_of_war_step(fog_of_war *fog, const fog_of_war_input *input, double dt) {
    if (!fog->rooms) {
        fog_step(fog->grid, &input->rules, input->viewers, input->viewer_count, dt);
        return false;
    }
    const room_phase previous_phase = room_fog_get_status(fog->rooms).phase;
    room_fog_step(fog->rooms, &input->room_rules, &input->rules, input->room_viewer, dt);
    return room_fog_get_status(fog->rooms).phase != previous_phase;
}

const fog_grid *fog_of_war_get_cells(const fog_of_war *fog) {
    return fog->rooms ? room_fog_get_cells(fog->rooms) : fog->grid;
}

const room_fog *fog_of_war_get_rooms(const fog_of_war *fog) {
    return fog->rooms;
}

bool fog_of_war_is_in_sight(const fog_of_war *fog, grid_cell cell) {
    return fog->rooms ? room_fog_is_in_sight(fog->rooms, cell) : fog_is_in_sight(fog->grid, cell);
}

int fog_of_war_get_sight_regions(const fog_of_war *fog, const fog_of_war_input *input, cell_rect *regions) {
    if (fog->rooms) {
        regions[0] = room_fog_get_visible_bounds(fog->rooms);
        return 1;
    }
    int count = 0;
    for (int i = 0; i < input->viewer_count; i++) {
        const fog_viewer *viewer = &input->viewers[i];
        if (viewer->radius > 0) regions[count++] = rect_make_around_point(viewer->position, viewer->radius + 0.5);
    }
    return count;
}

uint64_t fog_of_war_compute_hash(const fog_of_war *fog) {
    return fog->rooms ? room_fog_compute_hash(fog->rooms) : fog_compute_hash(fog->grid);
}
