/* What objects are made of: the inferred keys, hollow prefabs, and the particles of hits. */
#include "core/base/string_buffer.h"
#include "core/sim/frame_builder.h"
#include "tests/core/sim/destruction_fixture.h"

#include <stdio.h>

/* Returns a scenario with one breakable object, "a", that has `keys`, and the further top-level `sections`. */
static const char *format_scenario(const char *keys, const char *sections) {
    static char json[1024];
    snprintf(json, sizeof json, "{'objects': [{'id': 'a', 'breakable': true, %s}], %s}", keys, sections);
    return json;
}

TEST(the_material_and_the_pattern_are_inferred_from_the_surface) {
    const struct {
        const char *keys;
        shatter_material material;
        fracture_kind kind;
        scene_texture inner_texture;
    } cases[] = {
        {"'shape': 'box'", MATERIAL_STONE, FRACTURE_CHUNKS, TEXTURE_GRIT},
        {"'shape': 'pot'", MATERIAL_STONE, FRACTURE_CHUNKS, TEXTURE_GRIT},
        {"'shape': 'crate'", MATERIAL_WOOD, FRACTURE_SPLINTERS, TEXTURE_WOOD},
        {"'shape': 'barrel'", MATERIAL_WOOD, FRACTURE_SPLINTERS, TEXTURE_WOOD},
        {"'shape': 'box', 'surface': 'window'", MATERIAL_GLASS, FRACTURE_SHARDS, TEXTURE_NONE},
        {"'shape': 'box', 'surface': 'leaves'", MATERIAL_OTHER, FRACTURE_CHUNKS, TEXTURE_GRIT},
        {"'shape': 'box', 'metalness': 0.9", MATERIAL_METAL, FRACTURE_CHUNKS, TEXTURE_GRIT},
        {"'shape': 'box', 'fracture': 'shards'", MATERIAL_GLASS, FRACTURE_SHARDS, TEXTURE_NONE},
        {"'shape': 'box', 'fracture': 'splinters'", MATERIAL_WOOD, FRACTURE_SPLINTERS, TEXTURE_WOOD},
        {"'shape': 'pillar', 'fracture': 'splinters'", MATERIAL_STONE, FRACTURE_SPLINTERS, TEXTURE_GRIT},
        {"'shape': 'crate', 'material': 'metal'", MATERIAL_METAL, FRACTURE_CHUNKS, TEXTURE_GRIT},
        {"'shape': 'crate', 'fracture': 'chunks', 'inner_texture': 'brick'", MATERIAL_WOOD, FRACTURE_CHUNKS,
         TEXTURE_BRICK},
        {"'shape': 'pane'", MATERIAL_GLASS, FRACTURE_SHARDS, TEXTURE_TILES},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        loaded_scenario *scenario = load_scenario(format_scenario(
            cases[i].keys,
            "'prefabs': {'pane': {'fracture': 'shards', 'inner_texture': 'tiles', 'parts': [{'shape': 'box'}]}}"));
        const scenario_breakable *breakable = &scenario->breakables.items[0];
        assert_int_equal(breakable->shatter_params.material, cases[i].material);
        assert_int_equal(breakable->shatter_params.pattern.kind, cases[i].kind);
        assert_int_equal(breakable->inner_material.texture, cases[i].inner_texture);
        scenario_free(scenario);
    }
}

TEST(the_grain_follows_the_boards_unless_the_object_is_short_along_them) {
    const struct {
        const char *keys;
        vec3d grain;
    } cases[] = {{"'shape': 'box', 'texture': 'planks', 'size': [1, 2, 0.1]", {1, 0, 0}},
                 {"'shape': 'box', 'texture': 'planks', 'size': [0.2, 2, 0.2]", {0, 1, 0}},
                 {"'shape': 'box', 'texture': 'staves', 'size': [2, 1, 0.1]", {0, 1, 0}},
                 {"'shape': 'box', 'texture': 'staves', 'size': [1, 0.1, 2], 'yaw': 50", {0, 0, 1}},
                 {"'shape': 'box', 'texture': 'staves', 'grain': [0, 0, -4]", {0, 0, -1}}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        loaded_scenario *scenario = load_scenario(format_scenario(cases[i].keys, "'seed': 1"));
        const vec3d grain = scenario->breakables.items[0].shatter_params.pattern.grain;
        assert_near(vec3d_dot(vec3d_normalize(grain), cases[i].grain), 1, 1e-6);
        scenario_free(scenario);
    }
}

TEST(invalid_material_keys_are_errors) {
    const char *const cases[][2] = {
        {"'shape': 'box', 'breakable': true, 'grain': [0, 0, 0]", "length 0"},
        {"'shape': 'sphere', 'breakable': true, 'hollow': true", "cannot be hollow"},
        {"'shape': 'lathe', 'profile': [[1, 0], [0, 1]], 'breakable': true, 'hollow': true", "cannot be hollow"},
        {"'shape': 'crate', 'hollow': true, 'sites': [[0, 0.2, 0], [0, 0.6, 0]]", "cannot have \"sites\""},
        {"'shape': 'crate', 'fracture': 'shards', 'sites': [[0, 0.2, 0], [0, 0.6, 0]]", "always give chunks"},
        {"'shape': 'crate', 'inner_texture': 'missing.png'", "missing.png"},
        {"'shape': 'box', 'fracture': 'shards'", "does not break"},
        {"'shape': 'box', 'hollow': true", "does not break"}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        error_info error = {};
        assert_null(try_load_scenario(string_buffer_format("{'objects': [{%s}]}", cases[i][0]).text, nullptr, &error));
        assert_contains(error.message, cases[i][1]);
    }
}

TEST(the_pot_and_the_crate_are_hollow_unless_they_have_sites) {
    sim_state *sim =
        run_simulation("{'objects': [{'shape': 'crate'}, {'shape': 'crate', 'hollow': false, 'position': [2, 0]},"
                       " {'shape': 'crate', 'sites': [[0, 0.2, 0], [0, 0.6, 0]], 'position': [4, 0]},"
                       " {'shape': 'pot', 'position': [6, 0]}, {'shape': 'pot', 'hollow': false, 'position': [8, 0]},"
                       " {'shape': 'pot', 'sites': [[0, 0.2, 0], [0, 0.6, 0]], 'position': [10, 0]},"
                       " {'shape': 'lathe', 'sides': 4, 'profile': [[1, 0], [1, 4]], 'breakable': true, 'hollow': true,"
                       " 'position': [14, 0]}]}",
                       0);
    assert_near(get_breakable_status(sim, 0).volume, pow(0.82, 3) * (1 - pow(0.9, 3)), 1e-6);
    assert_near(get_breakable_status(sim, 1).volume, pow(0.82, 3), 1e-6);
    assert_near(get_breakable_status(sim, 2).volume, pow(0.82, 3), 1e-6);
    assert_near(get_breakable_status(sim, 3).volume / get_breakable_status(sim, 4).volume, 0.25, 0.05);
    assert_near(get_breakable_status(sim, 5).volume, get_breakable_status(sim, 4).volume, 0);
    /* A square with a half-diagonal of r has an area of 2 r^2, and the wall is 0.1 thick. */
    assert_near(get_breakable_status(sim, 6).volume, 2 * 4 - 2 * 0.9 * 0.9 * 3.9, 1e-5);
    free_simulation(sim);
}

TEST(pots_share_pieces_that_do_not_depend_on_the_other_objects) {
    sim_state *crowd = run_simulation("{'objects': [{'shape': 'pot', 'scatter': {'count': 60, 'area': [40, 40]}}, "
                                      "{'shape': 'pot', 'position': [50, 0]}],"
                                      " 'events': [{'at': 0, 'set': {'shatter.pieces': 7}}], 'shatter': {}}",
                                      60);
    sim_state *single =
        run_simulation("{'objects': [{'shape': 'pot', 'position': [50, 0]}], 'shatter': {'pieces': 7}}", 0);
    int distinct_count = 0;
    for (int i = 0; i <= 60; i++) {
        assert_int_equal(get_breakable_status(crowd, i).pieces.count, 7);
        int first = 0;
        while (get_breakable_status(crowd, first).pieces.items != get_breakable_status(crowd, i).pieces.items) first++;
        distinct_count += first == i;
    }
    assert_in_range(distinct_count, 6, 12);
    for (int i = 0; i < 7; i++)
        assert_near(get_breakable_status(crowd, 60).pieces.items[i].volume,
                    get_breakable_status(single, 0).pieces.items[i].volume, 0);
    free_simulation(crowd);
    free_simulation(single);
}

typedef struct {
    int spark_count, puff_count;
    float min_x, max_x, max_radius, total_opacity;
} particle_summary;

static particle_summary summarize_particles(const sim_state *sim) {
    frame_builder builder = {};
    const frame_shatter shatter = frame_builder_build(sim, &builder).shatter;
    particle_summary summary = {shatter.spark_count, shatter.dust_puff_count, INFINITY, .max_x = -INFINITY};
    for (int i = 0; i < shatter.dust_puff_count; i++) {
        const frame_dust_puff *puff = &shatter.dust_puffs[i];
        summary.min_x = MIN(summary.min_x, puff->position.x);
        summary.max_x = MAX(summary.max_x, puff->position.x);
        summary.max_radius = MAX(summary.max_radius, puff->radius);
        summary.total_opacity += puff->opacity;
    }
    frame_builder_free(&builder);
    return summary;
}

#define DIRECT_HIT "'hits': [{'at': 0.5, 'target': 'a'}]"
#define SWING "'hero': {'path': [[-1.3, 0]]}, 'hits': [{'at': 0, 'swing': true}]"

TEST(stone_raises_dust_and_only_metal_and_the_sword_throw_sparks) {
    const struct {
        const char *keys, *hit;
        bool has_sparks, has_dust;
    } cases[] = {{"'shape': 'pillar'", DIRECT_HIT, false, true},
                 {"'shape': 'pot'", DIRECT_HIT, false, true},
                 {"'shape': 'crate'", DIRECT_HIT, false, false},
                 {"'shape': 'box', 'material': 'glass'", DIRECT_HIT, false, false},
                 {"'shape': 'box', 'metalness': 1", DIRECT_HIT, true, false},
                 {"'shape': 'pillar'", SWING, true, true},
                 {"'shape': 'crate'", SWING, true, false}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        sim_state *sim = run_simulation(format_scenario(cases[i].keys, cases[i].hit), 40);
        assert_int_not_equal(get_breakable_status(sim, 0).state, SHATTER_INTACT);
        const particle_summary summary = summarize_particles(sim);
        assert_int_equal(summary.spark_count > 0, cases[i].has_sparks);
        assert_int_equal(summary.puff_count > 0, cases[i].has_dust);
        free_simulation(sim);
    }
}

TEST(dust_spreads_thins_and_expires) {
    sim_state *sim = run_simulation(format_scenario("'shape': 'box'", DIRECT_HIT ", 'shatter': {'dust': 30}"), 40);
    const particle_summary early = summarize_particles(sim);
    advance_simulation(sim, 70);
    const particle_summary late = summarize_particles(sim);
    assert_int_equal(late.puff_count, 30);
    assert_true(late.max_x - late.min_x > early.max_x - early.min_x && late.max_radius > early.max_radius);
    assert_true(late.total_opacity < early.total_opacity);
    advance_simulation(sim, 55);
    assert_int_equal(get_breakable_status(sim, 0).dust->count, 0);
    free_simulation(sim);
}

#define TWO_ROOMS "'map': {'rows': ['#########', '#...#...#', '#...#...#', '#...#...#', '#########']}, "

TEST(walls_stop_dust) {
    sim_state *sim = run_simulation(
        format_scenario("'shape': 'box', 'size': [0.9, 6, 2], 'position': [3, 2]", TWO_ROOMS DIRECT_HIT), 90);
    const particle_summary summary = summarize_particles(sim);
    assert_true(summary.puff_count > 0 && summary.max_x > 3.3F && summary.max_x < 3.5F);
    free_simulation(sim);
}

TEST(dust_of_a_hit_out_of_sight_is_not_drawn) {
    const char *const keys[] = {"'shape': 'box', 'position': [3, 2]", "'shape': 'box', 'position': [5, 2]"};
    for (int is_hidden = 0; is_hidden < 2; is_hidden++) {
        sim_state *sim = run_simulation(
            format_scenario(keys[is_hidden], TWO_ROOMS "'fog': {}, 'hero': {'path': [[1, 2]]}, " DIRECT_HIT), 60);
        assert_int_equal(get_breakable_status(sim, 0).dust->count, 1);
        assert_int_equal(summarize_particles(sim).puff_count == 0, is_hidden);
        free_simulation(sim);
    }
}

TEST(a_full_emitter_drops_its_oldest_cloud) {
    dust_emitter emitter = {};
    for (int i = 1; i <= DUST_MAX_CLOUDS + 1; i++) dust_add_cloud(&emitter, (dust_cloud){.puff_count = i});
    assert_int_equal(emitter.count, DUST_MAX_CLOUDS);
    for (int i = 0; i < DUST_MAX_CLOUDS; i++) assert_int_equal(emitter.clouds[i].puff_count, i + 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_material_and_the_pattern_are_inferred_from_the_surface),
        cmocka_unit_test(the_grain_follows_the_boards_unless_the_object_is_short_along_them),
        cmocka_unit_test(invalid_material_keys_are_errors),
        cmocka_unit_test(the_pot_and_the_crate_are_hollow_unless_they_have_sites),
        cmocka_unit_test(pots_share_pieces_that_do_not_depend_on_the_other_objects),
        cmocka_unit_test(stone_raises_dust_and_only_metal_and_the_sword_throw_sparks),
        cmocka_unit_test(dust_spreads_thins_and_expires),
        cmocka_unit_test(walls_stop_dust),
        cmocka_unit_test(dust_of_a_hit_out_of_sight_is_not_drawn),
        cmocka_unit_test(a_full_emitter_drops_its_oldest_cloud),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
