/* Fuzz target for Tiled, LDtk and Moving AI files. It imports the input, then runs a scenario that refers to one of its
 * layers or objects. An input that is a tileset or a template replaces that of a fixture. */
#include "core/import/level/level.h"
#include "tests/fuzz/harness.h"
#include "tests/fuzz/mutator.h"

#include <stdio.h>
#include <string.h>

static string_buffer make_object_override(const imported_level *level, rng_state *rng) {
    if (level->object_count == 0) return string_buffer_format("seed=1");
    const level_object *object = &level->objects[rng_next_below(rng, level->object_count)];
    static const char *const layer_keys[] = {"map.rooms", "map.doors", "map.markers", "map.obstacles"};
    static const char *const object_keys[] = {"hero.path", "expect.0.region"};
    const int index = rng_next_below(rng, COUNT_OF(layer_keys) + COUNT_OF(object_keys) + 1);
    if (index < COUNT_OF(layer_keys))
        return string_buffer_format("%s=%s", layer_keys[index], object->name.parent->text);
    if (index < COUNT_OF(layer_keys) + COUNT_OF(object_keys))
        return string_buffer_format("%s=%s", object_keys[index - COUNT_OF(layer_keys)],
                                    level_object_get_label(object).text);
    return string_buffer_format("map.entities.%s.shape=box", level_object_get_entity_class(object));
}

static void run_scenario(const char *directory, const char *map_name, const char *selected_level, const char *override,
                         rng_state *rng) {
    static const char *const selections[] = {"seed=1",
                                             "seed=1",
                                             "map.walls=[]",
                                             "map.walls=[]",
                                             "map.wall_property=collides",
                                             "map.wall_values=[1]",
                                             "map.wall_values=[\"solid\"]",
                                             "map.walls=[\"World\", \"Decor\", \"Fences\"]",
                                             "map.walls=[\"Terrain\", \"Coarse\"]"};
    const string_buffer path = string_buffer_format("%sinput.json", directory);
    const string_buffer file = string_buffer_format("map.file=%s", map_name);
    const string_buffer level = selected_level ? string_buffer_format("map.level=%s", selected_level) : file;
    const char *const overrides[] = {file.text, level.text, selections[rng_next_below(rng, COUNT_OF(selections))],
                                     override};
    fuzz_run_scenario(&(scenario_source){
        path.text, "{\"hero\": {}, \"fog\": {}, \"expect\": [{\"region\": [1, 1, 1, 1], \"is\": \"unknown\"}]}",
        overrides, COUNT_OF(overrides)});
}

static bool read_fixture(void *directory, const char *path, file_contents *contents, error_info *error) {
    return file_read(string_buffer_format("%s%s", (const char *)directory, path).text, contents, error);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    rng_state rng = {.seed = hash_add_bytes(0, data, size)};
    char *text = fuzz_copy_string(data, size);
    const bool has_tower = strstr(text, "\"Tower\"");
    const char *directory = has_tower || strstr(text, "cellar.tsx") ? "tests/fixtures/" : "tests/fixtures/levels/";
    const bool is_part = strstr(text, "<tileset") && !strstr(text, "<map");
    const char *name = !is_part ? "input" : strstr(text, "<template") ? "lamp.tx" : "gallery.tsx";
    static string_buffer mock_path;
    mock_path = string_buffer_format("%s%s", directory, name);
    fuzz_mock_file(mock_path.text, data, size);

    level_source source = {.name = name,
                           .file = {text, size},
                           .level_name = has_tower && rng_next_unit(&rng) < 0.2 ? "Tower" : nullptr,
                           .is_preview = true,
                           .read_relative_file = read_fixture,
                           .context = (void *)directory};
    mem_arena arena = {};
    imported_level level;
    if (level_read(&source, &arena, &level, &(error_info){})) {
        run_scenario(directory, name, has_tower && !source.level_name ? "Hall" : source.level_name,
                     make_object_override(&level, &rng).text, &rng);
    } else if (is_part) {
        run_scenario(directory, rng_next_unit(&rng) < 0.5 ? "manor.tmx" : "gallery.tmx", nullptr, "seed=1", &rng);
    }
    arena_free(&arena);
    free(text);
    return 0;
}

/* Replaces the value of one attribute, which keeps XML well formed. Returns 0 if it cannot. */
static size_t mutate_attribute(uint8_t *data, size_t size, size_t max_size, rng_state *rng) {
    static const char *const values[] = {"",           "0",          "1",         "-1",     "2",    "7",
                                         "0.001",      "90",         "4097",      "-1e9",   "1e9",  "1e300",
                                         "2147483652", "4294967295", "isometric", "center", "grid", "left-up"};
    const size_t offset = (size_t)rng_next_below(rng, (int)size);
    uint8_t *start = memmem(data + offset, size - offset, "=\"", 2);
    if (!start) return 0;
    start += 2;
    const uint8_t *end = memchr(start, '"', (size_t)(data + size - start));
    const char *value = values[rng_next_below(rng, COUNT_OF(values))];
    const size_t length = strlen(value);
    if (!end || size - (size_t)(end - start) + length > max_size) return 0;
    memmove(start + length, end, (size_t)(data + size - end));
    for (size_t i = 0; i < length; i++) start[i] = (uint8_t)value[i];
    return size - (size_t)(end - start) + length;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed) {
    rng_state rng = {.seed = seed};
    if (size == 0 || data[0] != '<') return mutator_mutate_json(data, size, max_size, &rng);
    const size_t new_size = rng_next_unit(&rng) < 0.7 ? mutate_attribute(data, size, max_size, &rng) : 0;
    return new_size > 0 ? new_size : LLVMFuzzerMutate(data, size, max_size);
}
