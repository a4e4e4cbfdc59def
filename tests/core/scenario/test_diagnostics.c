/* Loading with a diagnostic log: all independent errors are reported, and no cascading ones. */
#include "tests/support/testing.h"

#include <stdio.h>

/* Returns the path of each error, in order, each followed by a space. The caller frees the result. */
static char *list_error_paths(const char *json) {
    char *text = requote_json(json), *paths = nullptr;
    size_t size = 0;
    FILE *out = open_memstream(&paths, &size);
    diagnostic_log log = {};
    scenario_free(scenario_load_with_options(&(scenario_source){.path = "a", .text = text},
                                             (scenario_options){.diagnostics = &log}, &(error_info){}));
    for (int i = 0; i < log.entries.count; i++) {
        const char *path = strchr(log.entries.items[i].error.message, ' ') + 1;
        fprintf(out, "%.*s ", (int)strcspn(path, ": "), path);
    }
    fclose(out);
    diagnostics_free(&log);
    free(text);
    return paths;
}

static void assert_errors(const char *const (*cases)[2], int count) {
    for (int i = 0; i < count; i++) {
        char *paths = list_error_paths(cases[i][0]);
        if (strcmp(paths, cases[i][1]) != 0) fail_msg("%s gives: %s", cases[i][0], paths);
        free(paths);
    }
}

#define ROWS "'rows': ['#.#.', '...#']"

TEST(independent_errors_are_all_reported_in_source_order) {
    const char *const cases[][2] = {
        {"{'hits': [{'at': 1, 'target': 'x'}], 'seed': 'a', 'size': [0, 0], 'zzz': 1, 'seed': 1}",
         "hits.0.target seed size.0 size.1 zzz seed "},
        {"{/* a */ 'seed': 0.5, // b\n 'size': [1, 1,],}", "JSON seed JSON trailing trailing "},
        {"{'hero': {'speed': 'fast', 'path': [[0, 0], [1, 1], [9, 9]]}, 'map': {" ROWS ", 'wall_height': 0}}",
         "hero.speed hero.path.0 hero.path.2 map.wall_height "},
        {"{'map': {'rows': ['..', '.', '..', '...']}, 'hits': [{'at': 1, 'target': 'x'}], 'golden': {'at': [6, 7]}}",
         "map.rows.1 map.rows.3 hits.0.target golden.at.0 golden.at.1 "},
        {"{'objects': [{'id': 'a', 'shape': 'pto', 'yaw': []}, {'id': 'a', 'model': 'no.obj', 'texture': 'no.png'}]}",
         "objects.0.shape objects.0.yaw objects.1.id objects.1.model objects.1.texture "},
        {"{'objects': [{'shape': 'pto'}, {'shape': 'pot', 'sites': [[0, 9, 0], [0, 8, 0]]}, {'shape': 'box', 'pieces': "
         "2}]}",
         "objects.0.shape objects.1.sites.0 objects.2.pieces "},
        {"{'fog': {'memory': true}, 'events': [{'at': -1, 'set': {'seed': 1, 'fog.radius': -1}}, {'at': 1}]}",
         "fog.memory events.0.at events.0.set.seed events.0.set.fog.radius events.1 "},
        {"{'map': {" ROWS ", 'rooms': [[0, 0, 9, 1], [0, 0, 1, 9]], 'doors': [{'cell': [0, 0]}, {}]}}",
         "map.rooms.0 map.rooms.1 map.doors.0.cell map.doors.1 "},
        {"{'wether': {'schedule': [{'preset': 'rian'}, {}]}}", "wether wether.schedule.0.preset wether.schedule.1 "},
    };
    assert_errors(cases, COUNT_OF(cases));
}

#define HIT_A "'hits': [{'at': 1, 'target': 'a'}]"
#define OPEN_A "'events': [{'at': 1, 'do': 'open', 'target': 'a'}]"

TEST(one_invalid_value_gives_one_error) {
    const char *const cases[][2] = {
        {"{'version': 2, 'novelty': 1}", "version "},
        {"{'heor': {}, 'hits': [{'at': 1, 'swing': true}], 'events': [{'at': 1, 'set': {'hero.speed': 1}}]}", "heor "},
        {"{'hero': 1, 'camera': {'mode': 'follow'}}", "hero "},
        {"{'hits': [{'att': 1, 'swing': true}], 'hero': {}}", "hits.0.att "},
        {"{'duration': '9 s', 'golden': {'at': [8]}}", "duration "},
        {"{'duration': 'route', 'hero': {'path': [[0, 0], [3, 'x']]}, 'golden': {'at': [1]}}", "hero.path.1.1 "},
        {"{'fog': {'mode': 'room', 'memory': true}}", "fog.mode "},
        {"{'map': {'rows': ['.', '..', '..', '..']}, 'hero': {'path': [[1, 1]]}}", "map.rows.1 "},
        {"{'map': {'file': 'no.tmj', 'rooms': 'R', 'doors': 'D'}, 'hero': {'path': 'p'}, " OPEN_A "}", "map.file "},
        {"{'map': {'generate': {'rooms': 0}}, 'hero': {'path': [[0, 0]]}}", "map.generate.rooms "},
        {"{'map': {" ROWS ", 'rooms': 7}, 'hero': {'path': 'tour'}}", "map.rooms "},
        {"{'map': {" ROWS ", 'doors': [{'id': 'a', 'cell': [0, 0]}]}, " OPEN_A "}", "map.doors.0.cell "},
        {"{'map': {'rows': ['bb'], 'legend': {'b': {'shape': 'pto'}}}, 'hits': [{'at': 1, 'target': 'pot#1'}]}",
         "map.legend.b.shape "},
        {"{'observers': [{'path': []}], 'fog': {}}", "observers.0.path "},
        {"{'map': {" ROWS ", 'doors': [{'id': 1, 'cell': [1, 0]}]}, " OPEN_A "}", "map.doors.0.id "},
        {"{'objects': [{'id': 1, 'shape': 'pot'}], " HIT_A "}", "objects.0.id "},
        {"{'objects': {}, " HIT_A "}", "objects "},
        {"{'objects': [{'id': 'a', 'shape': 'pto'}], " HIT_A "}", "objects.0.shape "},
        {"{'objects': [{'id': 'a', 'shape': 'box', 'breakable': 1, 'pieces': 3}], " HIT_A "}", "objects.0.breakable "},
        {"{'objects': [{'id': 'a', 'light': true, 'breakable': true}], " HIT_A "}", "objects.0.breakable "},
        {"{'objects': [{'shape': 'p'}, {'shape': 'q'}], 'prefabs': {'p': {'parts': [{'shape': 'q'}]}, 'q': {'parts': "
         "[{'shape': 'p'}]}}}",
         "prefabs.q.parts.0.shape "},
        {"{'objects': [{'shape': 'p'}], 'prefabs': []}", "prefabs "},
        {"{'weather': {'presets': {'a': {'like': 'b'}, 'b': {'like': 'a'}, 'c': {'like': 'a'}}}}",
         "weather.presets.a.like "},
        {"{'weather': {'presets': [], 'schedule': [{'preset': 'hail'}]}}", "weather.presets "},
        {"{'events': [{'at': 1, 'do': 'opn', 'target': 'a'}]}", "events.0.do "},
    };
    assert_errors(cases, COUNT_OF(cases));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(independent_errors_are_all_reported_in_source_order),
        cmocka_unit_test(one_invalid_value_gives_one_error),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
