/* Load stage: the numbers behind the colors of the ids layer. Each is a hash of its owner's cell, made unique by
 * rehashing, so that adding an entity that the fog hides does not renumber those that it shows. */
#include "core/scenario/load/stages.h"

static constexpr int PROBE_CACHE_SIZE = 4096;
static constexpr int WORD_BITS = 64;

/* Where the probe sequence of `key` resumes, so that many entities in one cell do not repeat one another's probes. */
typedef struct {
    uint64_t key, next_probe;
} probe_cursor;

typedef struct {
    uint64_t used_bits[OBJECT_ID_NUMBER_COUNT / WORD_BITS];
    probe_cursor cursors[PROBE_CACHE_SIZE]; /* A direct-mapped cache. */
} number_table;

/* Returns the first free number in the probe sequence of `key`, and marks it as used. */
static int allocate_number(number_table *table, uint64_t key) {
    probe_cursor *cursor = &table->cursors[key % PROBE_CACHE_SIZE];
    if (cursor->key != key) *cursor = (probe_cursor){key, 0};
    for (;; cursor->next_probe++) {
        const int number = (int)(hash_add(key, cursor->next_probe) % OBJECT_ID_NUMBER_COUNT);
        uint64_t *word = &table->used_bits[number / WORD_BITS];
        const uint64_t bit = UINT64_C(1) << number % WORD_BITS;
        if (number < OBJECT_ID_FIRST_OBJECT || object_id_is_black(number) || (*word & bit)) continue;
        *word |= bit;
        return number;
    }
}

static uint64_t hash_cell(entity_kind kind, grid_cell position) {
    return hash_add_number(hash_add_number(kind, position.x), position.z);
}

static void number_entities(number_table *table, scenario_door_list *doors, scenario_observer_list *observers,
                            scenario_object_list *objects) {
    for (int i = 0; i < doors->count; i++) {
        scenario_door *door = &doors->items[i];
        door->id_number = allocate_number(table, hash_cell(ENTITY_DOOR, (grid_cell){door->cells.x, door->cells.z}));
    }
    for (int i = 0; i < observers->count; i++) {
        scenario_observer *observer = &observers->items[i];
        observer->id_number =
            allocate_number(table, hash_cell(ENTITY_OBSERVER, point_to_cell(observer->route.items[0].position)));
    }
    for (int i = 0; i < objects->count; i++) {
        scenario_object *object = &objects->items[i];
        object->id_number = allocate_number(table, hash_cell(ENTITY_OBJECT, object->anchor_cell));
    }
}

static void number_fragments(number_table *table, mem_arena *arena, const scenario_object_list *objects,
                             scenario_breakable_list *breakables) {
    for (int i = 0; i < breakables->count; i++) {
        scenario_breakable *breakable = &breakables->items[i];
        const uint64_t object_number = (uint64_t)objects->items[breakable->object].id_number;
        int *numbers = ARENA_NEW(arena, int, breakable->max_piece_count);
        for (int piece = 0; piece < breakable->max_piece_count; piece++)
            numbers[piece] = allocate_number(table, hash_add(object_number, (uint64_t)piece));
        breakable->fragment_id_numbers = numbers;
    }
}

void load_assign_id_numbers(mem_arena *arena, scenario_door_list *doors, scenario_observer_list *observers,
                            scenario_object_list *objects, scenario_breakable_list *breakables) {
    number_table *tables = MEM_NEW(number_table, 2);
    number_entities(&tables[0], doors, observers, objects);
    number_fragments(&tables[1], arena, objects, breakables);
    mem_free(tables);
}
