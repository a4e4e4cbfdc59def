/* Run-length encoding of a fog's `explored` values. docs/library.md specifies the format: a sequence of little-endian
 * 32-bit words, with a header, a (length, value) pair for each run in row-major order, and a CRC-32. */
#include "core/api/fog_handle.h"
#include "core/api/validation.h"

#include <string.h>

static constexpr char MAGIC[] = {'F', 'O', 'G', 'X'};
static constexpr uint32_t FORMAT_VERSION = 1;
static constexpr uint32_t CRC32_POLYNOMIAL = 0xedb88320; /* Bit-reflected. */
static constexpr size_t WORD_SIZE = 4;
static constexpr size_t VERSION_OFFSET = WORD_SIZE;
static constexpr size_t BOUNDS_OFFSET = 2 * WORD_SIZE;
static constexpr size_t HEADER_SIZE = 6 * WORD_SIZE;
static constexpr size_t RUN_SIZE = 2 * WORD_SIZE;

typedef struct {
    uint32_t length;
    float explored;
} explored_run;

typedef VEC(explored_run) run_list;

typedef union {
    float value;
    uint32_t word;
} float_bits;

/* The CRC-32 of ISO 3309. A program that uses only fog does not link zlib. */
static uint32_t compute_crc32(const uint8_t *bytes, size_t size) {
    uint32_t crc = UINT32_MAX;
    for (size_t i = 0; i < size; i++) {
        crc ^= bytes[i];
        for (int bit = 0; bit < 8; bit++) crc = (crc >> 1) ^ (crc & 1 ? CRC32_POLYNOMIAL : 0);
    }
    return ~crc;
}

/* Returns the position after the word. */
static uint8_t *write_word(uint8_t *bytes, uint32_t word) {
    for (size_t i = 0; i < WORD_SIZE; i++) bytes[i] = (uint8_t)(word >> 8 * i);
    return bytes + WORD_SIZE;
}

static uint32_t read_word(const uint8_t *bytes) {
    uint32_t word = 0;
    for (size_t i = 0; i < WORD_SIZE; i++) word |= (uint32_t)bytes[i] << 8 * i;
    return word;
}

static explored_run read_run(const uint8_t *bytes) {
    return (explored_run){read_word(bytes), (float_bits){.word = read_word(bytes + WORD_SIZE)}.value};
}

static void append_run(run_list *runs, int length, float explored) {
    if (length == 0) return;
    if (runs->count == 0 || runs->items[runs->count - 1].explored != explored)
        VEC_PUSH(*runs, (explored_run){0, explored});
    runs->items[runs->count - 1].length += (uint32_t)length;
}

/* Visits only the cells in `known_bounds`, since all others are zero. */
static run_list collect_runs(const fog_grid *cells) {
    const fog_texture texture = fog_get_texture(cells);
    run_list runs = {};
    int next_index = 0;
    for (int i = 0; i < rect_get_area(texture.known_bounds); i++) {
        const grid_cell cell = rect_get_cell(texture.known_bounds, i);
        if (!rect_contains_cell(texture.bounds, cell)) continue;
        const int index = rect_get_cell_index(texture.bounds, cell);
        append_run(&runs, index - next_index, 0);
        append_run(&runs, 1, fog_get_cell(cells, cell).explored);
        next_index = index + 1;
    }
    append_run(&runs, rect_get_area(texture.bounds) - next_index, 0);
    return runs;
}

static void write_buffer(uint8_t *buffer, cell_rect bounds, run_list runs) {
    memcpy(buffer, MAGIC, sizeof MAGIC);
    uint8_t *cursor = write_word(buffer + VERSION_OFFSET, FORMAT_VERSION);
    const int bounds_words[] = {bounds.x, bounds.z, bounds.width, bounds.height};
    for (int i = 0; i < COUNT_OF(bounds_words); i++) cursor = write_word(cursor, (uint32_t)bounds_words[i]);
    for (int i = 0; i < runs.count; i++) {
        cursor = write_word(cursor, runs.items[i].length);
        cursor = write_word(cursor, (float_bits){.value = runs.items[i].explored}.word);
    }
    write_word(cursor, compute_crc32(buffer, (size_t)(cursor - buffer)));
}

fogsim_result fogsim_fog_save_explored(const fogsim_fog *fog, void *buffer, size_t capacity, size_t *size,
                                       fogsim_error *error) {
    if (!API_CHECK_POINTER(fog, error) || !API_CHECK_POINTER(size, error)) return FOGSIM_ERROR_INVALID_ARGUMENT;
    const fog_grid *cells = fog_of_war_get_cells(fog->state);
    const run_list runs = collect_runs(cells);
    *size = HEADER_SIZE + (size_t)runs.count * RUN_SIZE + WORD_SIZE;

    fogsim_result result = FOGSIM_OK;
    if (buffer && capacity < *size) {
        result = api_set_error(error, FOGSIM_ERROR_BUFFER_TOO_SMALL, "capacity is %zu; the saved fog has %zu bytes",
                               capacity, *size);
    } else if (buffer) {
        write_buffer(buffer, fog_get_walls(cells)->bounds, runs);
    }
    mem_free(runs.items);
    return result;
}

static fogsim_result validate_container(const uint8_t *buffer, size_t size, fogsim_error *error) {
    if (size < BOUNDS_OFFSET || memcmp(buffer, MAGIC, sizeof MAGIC) != 0)
        return api_set_error(error, FOGSIM_ERROR_INVALID_DATA, "buffer does not start with \"FOGX\" and a version");
    const uint32_t version = read_word(buffer + VERSION_OFFSET);
    if (version != FORMAT_VERSION)
        return api_set_error(error, FOGSIM_ERROR_UNSUPPORTED_VERSION,
                             "buffer has format version %u; this library reads version %u", version, FORMAT_VERSION);
    if (size < HEADER_SIZE + WORD_SIZE || (size - HEADER_SIZE - WORD_SIZE) % RUN_SIZE != 0)
        return api_set_error(error, FOGSIM_ERROR_INVALID_DATA, "size is %zu, which is not the size of a saved fog",
                             size);
    const uint32_t stored_crc = read_word(buffer + size - WORD_SIZE);
    const uint32_t computed_crc = compute_crc32(buffer, size - WORD_SIZE);
    if (stored_crc != computed_crc)
        return api_set_error(error, FOGSIM_ERROR_INVALID_DATA, "buffer is corrupt: its CRC-32 is %08x; expected %08x",
                             computed_crc, stored_crc);
    return FOGSIM_OK;
}

static fogsim_result validate_contents(const uint8_t *buffer, size_t size, cell_rect bounds, fogsim_error *error) {
    int saved[4];
    for (size_t i = 0; i < COUNT_OF(saved); i++) saved[i] = (int)read_word(buffer + BOUNDS_OFFSET + i * WORD_SIZE);
    if (saved[0] != bounds.x || saved[1] != bounds.z || saved[2] != bounds.width || saved[3] != bounds.height)
        return api_set_error(error, FOGSIM_ERROR_INVALID_DATA,
                             "buffer has the bounds {%d, %d, %d, %d}; fog has {%d, %d, %d, %d}", saved[0], saved[1],
                             saved[2], saved[3], bounds.x, bounds.z, bounds.width, bounds.height);
    long long cell_count = 0;
    for (size_t offset = HEADER_SIZE; offset + RUN_SIZE < size; offset += RUN_SIZE) {
        const explored_run run = read_run(buffer + offset);
        if (!(run.explored >= 0 && run.explored <= 1))
            return api_set_error(error, FOGSIM_ERROR_INVALID_DATA,
                                 "the run at offset %zu of buffer has the value %g; expected a value from 0 to 1",
                                 offset, run.explored);
        cell_count += run.length;
        if (cell_count > rect_get_area(bounds)) break;
    }
    if (cell_count != rect_get_area(bounds))
        return api_set_error(error, FOGSIM_ERROR_INVALID_DATA, "the runs in buffer cover %lld cells; expected %d",
                             cell_count, rect_get_area(bounds));
    return FOGSIM_OK;
}

fogsim_result fogsim_fog_restore_explored(fogsim_fog *fog, const void *buffer, size_t size, fogsim_error *error) {
    if (!API_CHECK_POINTER(fog, error) || !API_CHECK_POINTER(buffer, error)) return FOGSIM_ERROR_INVALID_ARGUMENT;
    if (api_is_room_fog(fog) && !(fog->room_rules.memory && fog->had_memory))
        return api_set_error(error, FOGSIM_ERROR_INVALID_STATE,
                             "room_params.memory is false, or was false in the last step; expected true");
    const uint8_t *bytes = buffer;
    const cell_rect bounds = fog_get_walls(fog_of_war_get_cells(fog->state))->bounds;
    fogsim_result result = validate_container(bytes, size, error);
    if (result == FOGSIM_OK) result = validate_contents(bytes, size, bounds, error);
    if (result != FOGSIM_OK) return result;

    fogsim_fog_clear(fog);
    int first_index = 0;
    for (size_t offset = HEADER_SIZE; offset + RUN_SIZE < size; offset += RUN_SIZE) {
        const explored_run run = read_run(bytes + offset);
        for (int i = 0; run.explored > 0 && i < (int)run.length; i++)
            fog_of_war_set_explored(fog->state, rect_get_cell(bounds, first_index + i), run.explored);
        first_index += (int)run.length;
    }
    return FOGSIM_OK;
}
