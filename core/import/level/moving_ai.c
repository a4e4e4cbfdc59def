/* Reads the grid maps of the Moving AI benchmarks: a four-line header, then one character per cell. */
#include "core/import/level/level_cells.h"

#include <limits.h>
#include <string.h>
#include <strings.h>

typedef struct {
    const char *cursor;
    const char *text; /* The current line, without surrounding whitespace. */
    int size, number;
} line_reader;

/* Skips blank lines. */
static bool read_line(line_reader *line) {
    for (line->size = 0; line->size == 0 && *line->cursor; line->number++) {
        line->text = line->cursor + strspn(line->cursor, " \t");
        const char *end = line->text + strcspn(line->text, "\r\n");
        line->cursor = end + (*end == '\r' && end[1] == '\n' ? 2 : *end != '\0');
        while (end > line->text && (end[-1] == ' ' || end[-1] == '\t')) end--;
        line->size = (int)(end - line->text);
    }
    return line->size > 0;
}

#define LINE_FAIL(reader, line, format, ...) \
    error_set((reader)->error, ERROR_INPUT, "%s:%d: " format, (reader)->source->name, MAX((line)->number, 1), \
              __VA_ARGS__)

static bool has_prefix(const line_reader *line, const char *prefix) {
    return strncasecmp(line->text, prefix, strlen(prefix)) == 0;
}

static bool read_dimension(const level_reader *reader, const line_reader *line, const char *key, int *dimension) {
    if (!has_prefix(line, key)) return false;
    char *end;
    const long value = strtol(line->text + strlen(key), &end, 10);
    if (end != line->text + line->size || value < 1 || value > INT_MAX)
        return LINE_FAIL(reader, line, "expected a positive integer after \"%s\"", key);
    *dimension = (int)value;
    return true;
}

static bool read_header(const level_reader *reader, line_reader *line, cell_rect *bounds) {
    int header_line_count = 0;
    while (read_line(line) && (has_prefix(line, "type") || read_dimension(reader, line, "width", &bounds->width) ||
                               read_dimension(reader, line, "height", &bounds->height)))
        header_line_count++;
    if (header_line_count == 0)
        return LINE_FAIL(reader, line, "%s",
                         "expected a map: Tiled, LDtk, or Moving AI's, which starts \"type octile\"");
    if (line->size == 3 && has_prefix(line, "map") && bounds->width > 0 && bounds->height > 0) return true;
    return LINE_FAIL(reader, line, "%s", "expected lines with the \"height\" and the \"width\", and then \"map\"");
}

static bool read_row(const level_reader *reader, const line_reader *line, int width, uint8_t *walls) {
    const int valid_length = (int)strspn(line->text, ".GS@OTW");
    if (valid_length < line->size)
        return LINE_FAIL(reader, line, "unknown character in column %d; . G S are open, and @ O T W are wall",
                         valid_length + 1);
    if (line->size != width)
        return LINE_FAIL(reader, line, "this row has %d cells, and the width is %d", line->size, width);
    for (int x = 0; x < width; x++) walls[x] = line->text[x] != '.' && line->text[x] != 'G' && line->text[x] != 'S';
    return true;
}

void moving_ai_read_level(level_reader *reader, const char *text) {
    line_reader line = {.cursor = text};
    cell_rect bounds = {};
    uint8_t *walls = read_header(reader, &line, &bounds) ? level_reader_allocate_map(reader, bounds) : nullptr;
    if (!walls) return;
    int row_count = 0;
    while (row_count < bounds.height && read_line(&line) &&
           read_row(reader, &line, bounds.width, walls + row_count * bounds.width))
        row_count++;
    if (row_count < bounds.height)
        LINE_FAIL(reader, &line, "the map ends after %d rows, and its height is %d", row_count, bounds.height);
    if (read_line(&line)) LINE_FAIL(reader, &line, "this row exceeds the map's height of %d", bounds.height);

    const char *key = level_cells_find_given_key(reader->source);
    if (!key && reader->source->level_name) key = "level";
    if (key)
        level_reader_report_key_error(reader, key,
                                      "a Moving AI map has only one grid, whose walls are fixed; remove this key");
}
