/* Detects a track's delimiter, header row and decimal mark, and validates each sample. */
#include "core/import/track/track_csv.h"

#include "core/base/string_buffer.h"
#include "core/base/text_file.h"
#include "core/base/utf8.h"
#include "core/import/track/csv_reader.h"
#include "core/math/kahan_sum.h"

#include <string.h>
#include <strings.h>

static const struct {
    const char *name;
    double limit;
} columns[TRACK_COLUMN_COUNT] = {{"t", 250000}, {"x", 100000}, {"z", 100000}, {"facing", 1e9}};

typedef struct {
    const char *name;
    track_format format; /* With every name resolved. */
    bool is_facing_required;
    const map_grid *map;
    error_info *error;
    csv_reader csv;
    int field_indices[TRACK_COLUMN_COUNT]; /* Field index of each column; -1 if it is absent. */
    int field_count;
    char decimal_mark; /* 0 until one has been seen. */
    int decimal_line;
    bool is_mark_decimal;   /* A number has shown that `decimal_mark` is not a thousands separator. */
    csv_field first_marked; /* The first number with the mark, on `decimal_line`. */
    double previous_input_time;
    int previous_line;
    int first_equal_time_index; /* Of the first sample that has the time of the latest. */
    int unsampled_count, first_unsampled_line;
    double max_input_facing; /* In absolute value. */
    VEC(char) digits;        /* NUL-terminated copy of the current number. */
} track_reader;

#define ROW_FAIL(reader, format, ...) \
    error_set((reader)->error, ERROR_INPUT, "%s:%d: " format, (reader)->name, (reader)->csv.row_line, __VA_ARGS__)
/* The arguments of "%.*s" that quote `field`. */
#define FIELD_FORMAT_ARGS(field) (int)utf8_get_valid_size((field).text, (size_t)MIN((field).size, 40)), (field).text

/* Some programs write the header as a comment. */
static bool is_named(csv_field field, const char *name) {
    for (; field.size > 0 && (*field.text == '#' || *field.text == ' '); field.size--) field.text++;
    return (size_t)field.size == strlen(name) && strncasecmp(field.text, name, strlen(name)) == 0;
}

static int find_field(const csv_reader *csv, const char *name, int start) {
    for (int i = start; i < csv->fields.count; i++)
        if (is_named(csv->fields.items[i], name)) return i;
    return -1;
}

static const char *get_column_name(const track_reader *reader, track_column column) {
    return reader->format.columns[column].name;
}

static bool has_any_column(const track_reader *reader) {
    for (track_column column = 0; column < TRACK_COLUMN_COUNT; column++)
        if (find_field(&reader->csv, get_column_name(reader, column), 0) >= 0) return true;
    return false;
}

static bool has_x_column(const track_reader *reader) {
    return find_field(&reader->csv, get_column_name(reader, TRACK_COLUMN_X), 0) >= 0;
}

/* The header is the first row that satisfies `is_header`, under any delimiter. Titles may precede it, but data may not.
 */
static bool find_header(track_reader *reader, const char *text, bool (*is_header)(const track_reader *)) {
    for (const char *delimiter = ",;\t|"; *delimiter; delimiter++) {
        reader->csv = (csv_reader){.cursor = text, .delimiter = *delimiter, .fields = reader->csv.fields};
        while (csv_read_row(&reader->csv)) {
            if (reader->csv.fields.count > 1 && is_header(reader)) return true;
            const csv_field first = reader->csv.fields.items[0];
            if (reader->csv.fields.count > 2 && first.size > 0 &&
                strspn(first.text, "0123456789+-.,") >= (size_t)first.size)
                break;
        }
    }
    return false;
}

/* A row with only some of the names is accepted, so that read_header reports the missing one. */
static bool locate_header(track_reader *reader, const char *text) {
    if (find_header(reader, text, has_x_column) || find_header(reader, text, has_any_column)) return true;
    return error_set(reader->error, ERROR_INPUT,
                     "%s:1: expected a row that names the columns above the data: %.40s,%.40s,%.40s,%.40s; for other "
                     "names, give the track \"columns\"",
                     reader->name, get_column_name(reader, TRACK_COLUMN_T), get_column_name(reader, TRACK_COLUMN_X),
                     get_column_name(reader, TRACK_COLUMN_Z), get_column_name(reader, TRACK_COLUMN_FACING));
}

static bool report_missing_column(const track_reader *reader, track_column column) {
    constexpr int MAX_LISTED_COLUMNS = 12;
    string_buffer names = {};
    for (int i = 0; i < MIN(reader->field_count, MAX_LISTED_COLUMNS); i++)
        string_buffer_append(&names, ", ", "%.*s", FIELD_FORMAT_ARGS(reader->csv.fields.items[i]));
    return ROW_FAIL(reader,
                    "there is no column \"%.40s\" among %s%s; name the one to use, as in \"track\": {\"file\": FILE, "
                    "\"columns\": {\"%s\": NAME}}",
                    get_column_name(reader, column), names.text,
                    reader->field_count > MAX_LISTED_COLUMNS ? ", ..." : "", columns[column].name);
}

/* Without a "facing" column, any unknown column might be a misnamed one. */
static bool check_unknown_columns(const track_reader *reader) {
    for (int i = 0; reader->field_indices[TRACK_COLUMN_FACING] < 0 && i < reader->field_count; i++) {
        const csv_field field = reader->csv.fields.items[i];
        const bool is_used = i == reader->field_indices[TRACK_COLUMN_T] || i == reader->field_indices[TRACK_COLUMN_X] ||
                             i == reader->field_indices[TRACK_COLUMN_Z];
        if (!is_used && field.size > 0 && !is_named(field, "y"))
            return ROW_FAIL(reader,
                            "there is no column \"facing\"; give \"%.*s\" that name if it is one, or else remove it or "
                            "give the track \"columns\"",
                            FIELD_FORMAT_ARGS(field));
    }
    return true;
}

static bool is_facing_name(csv_field field) {
    static const char *const words[] = {"angle",  "heading",     "yaw",     "rotation", "direction",
                                        "facing", "orientation", "bearing", "azimuth",  "theta"};
    const string_buffer name = string_buffer_format("%.*s", FIELD_FORMAT_ARGS(field));
    for (int i = 0; i < COUNT_OF(words); i++)
        if (strcasestr(name.text, words[i])) return true;
    return is_named(field, "dir") || strncasecmp(name.text, "rot", strlen("rot")) == 0;
}

/* The current row must be the header. */
static void check_unread_facing(const track_reader *reader, string_buffer *warning) {
    if (!reader->format.has_view_cone || reader->field_indices[TRACK_COLUMN_FACING] >= 0) return;
    for (int i = 0; i < reader->field_count && !*warning->text; i++) {
        const csv_field field = reader->csv.fields.items[i];
        if (is_facing_name(field))
            *warning = string_buffer_format(
                "%s: the column \"%.*s\" is not read, so the view cone ignores it; if it is the facing, add "
                "\"facing\": \"%.*s\" to \"columns\"",
                reader->name, FIELD_FORMAT_ARGS(field), FIELD_FORMAT_ARGS(field));
    }
}

static bool read_header(track_reader *reader) {
    reader->field_count = reader->csv.fields.count;
    for (track_column column = 0; column < TRACK_COLUMN_COUNT; column++) {
        const char *name = get_column_name(reader, column);
        const int index = find_field(&reader->csv, name, 0);
        reader->field_indices[column] = index;
        if (index < 0 && column == TRACK_COLUMN_FACING && !reader->is_facing_required) continue;
        if (index < 0) return report_missing_column(reader, column);
        if (find_field(&reader->csv, name, index + 1) >= 0)
            return ROW_FAIL(reader, "two columns are named \"%.40s\"; keep one", name);
        for (track_column other = 0; other < column; other++)
            if (reader->field_indices[other] == index)
                return ROW_FAIL(reader, "the column \"%.40s\" is used for both %s and %s", name, columns[other].name,
                                columns[column].name);
    }
    return reader->format.ignores_other_columns || check_unknown_columns(reader);
}

/* A file must use one decimal mark. The other could only be a thousands separator, which makes 1.234 ambiguous. */
static bool check_decimal_mark(track_reader *reader, csv_field field, char mark) {
    if (!reader->decimal_mark) {
        reader->decimal_mark = mark;
        reader->decimal_line = reader->csv.row_line;
        reader->first_marked = field;
    }
    return mark == reader->decimal_mark ||
           ROW_FAIL(reader, "\"%.*s\" has a %c where line %d has a %c; use one decimal mark, and none for thousands",
                    FIELD_FORMAT_ARGS(field), mark, reader->decimal_line, reader->decimal_mark);
}

/* Returns true if the mark at `mark` in `digits` could be a thousands separator. */
static bool is_digit_group(const char *digits, const char *mark) {
    constexpr int GROUP_SIZE = 3;
    const char *first_digit = digits + strspn(digits, "+-");
    return mark > first_digit && mark - first_digit <= GROUP_SIZE && *first_digit != '0' &&
           strlen(mark + 1) == GROUP_SIZE;
}

static bool read_number(track_reader *reader, track_column column, double *value) {
    const csv_field field = reader->field_indices[column] < reader->csv.fields.count
                                ? reader->csv.fields.items[reader->field_indices[column]]
                                : (csv_field){"", 0};
    if (field.size == 0) return ROW_FAIL(reader, "%.40s is missing", get_column_name(reader, column));
    VEC_RESERVE(reader->digits, field.size + 1);
    char *digits = memcpy(reader->digits.items, field.text, (size_t)field.size), *end;
    digits[field.size] = '\0';
    char *mark = strpbrk(digits, ".,");
    char input_mark = 0;
    if (mark) {
        input_mark = *mark;
        *mark = '.';
        /* Only scaled units, such as pixels and milliseconds, reach the thousands. */
        reader->is_mark_decimal |= reader->format.columns[column].scale == 1 || !is_digit_group(digits, mark);
    }
    *value = strtod(digits, &end);
    if (end != digits + field.size || digits[strspn(digits, "0123456789+-.eE")])
        return ROW_FAIL(reader, "%.40s: expected a number, found \"%.*s\"", get_column_name(reader, column),
                        FIELD_FORMAT_ARGS(field));
    return !mark || check_decimal_mark(reader, field, input_mark);
}

/* Converts `input` to seconds, cells or degrees. */
static bool convert_value(const track_reader *reader, track_column column, double input, double *value) {
    const track_column_format *format = &reader->format.columns[column];
    const bool is_identity = format->origin == 0 && format->scale == 1 && format->offset == 0;
    *value = (input - format->origin) * format->scale + format->offset;
    if (fabs(*value) <= columns[column].limit) {
        if (!is_identity) *value = scalar_round_decimal(*value);
        return true;
    }
    const csv_field field = reader->csv.fields.items[reader->field_indices[column]];
    return ROW_FAIL(reader, "%.40s: %.*s is over the limit of %.0f%s%s", format->name, FIELD_FORMAT_ARGS(field),
                    columns[column].limit, is_identity ? "" : " after conversion",
                    column == TRACK_COLUMN_T ? "; times are seconds from the start of the scenario, unless the track "
                                               "has a \"time_scale\" and a \"time_origin\""
                                             : "");
}

static bool report_blocked_position(const track_reader *reader, ground_point position) {
    return ROW_FAIL(reader,
                    "[%g, %g] is %s; x and z are in cells, and integers are cell centers; the track's \"scale\" and "
                    "\"offset\" convert other units",
                    position.x, position.z,
                    rect_contains_cell(reader->map->bounds, point_to_cell(position)) ? "in a wall" : "outside the map");
}

/* A spreadsheet's #N/A is not a comment. */
static bool is_comment(const track_reader *reader) {
    const char *text = reader->csv.fields.items[0].text;
    return text[0] == '#' && (text[1] == ' ' || reader->csv.fields.count == 1);
}

static bool have_equal_poses(const track_sample *first, const track_sample *second) {
    return point_compute_distance(first->position, second->position) == 0 && first->facing == second->facing;
}

/* Playback uses only the first and the last of the rows that have one time. Call it after each sample is appended. A
 * row that repeats the pose of the first or of its successor is not counted. */
static void count_unsampled_row(track_reader *reader, const recorded_track *track) {
    const track_sample *latest = &track->samples.items[track->samples.count - 1];
    const track_sample *first = &track->samples.items[reader->first_equal_time_index];
    if (latest->seconds != first->seconds) {
        reader->first_equal_time_index = track->samples.count - 1;
    } else if (latest - first >= 2 && !have_equal_poses(latest - 1, first) && !have_equal_poses(latest - 1, latest)) {
        if (reader->unsampled_count == 0) reader->first_unsampled_line = reader->previous_line;
        reader->unsampled_count++;
    }
    reader->previous_line = reader->csv.row_line;
}

static bool read_row(track_reader *reader, recorded_track *out) {
    if (reader->csv.has_unterminated_quote) return ROW_FAIL(reader, "%s", "a quote in this row is never closed");
    if (reader->csv.fields.count > reader->field_count)
        return ROW_FAIL(reader, "this row has %d values and the header %d%s", reader->csv.fields.count,
                        reader->field_count,
                        reader->csv.delimiter == ',' ? "; with decimal commas, put semicolons between the values" : "");
    double inputs[TRACK_COLUMN_COUNT] = {}, values[TRACK_COLUMN_COUNT] = {};
    for (track_column column = 0; column < TRACK_COLUMN_COUNT; column++) {
        if (reader->field_indices[column] < 0) continue;
        if (!read_number(reader, column, &inputs[column])) return false;
        if (column == TRACK_COLUMN_T && reader->format.starts_at_first_row && out->samples.count == 0)
            reader->format.columns[column].origin = inputs[column];
        if (!convert_value(reader, column, inputs[column], &values[column])) return false;
    }
    const double input_time = inputs[TRACK_COLUMN_T];
    if (out->samples.count > 0 && input_time < reader->previous_input_time)
        return ROW_FAIL(reader, "time goes backwards, from %.15g to %.15g", reader->previous_input_time, input_time);
    reader->previous_input_time = input_time;
    reader->max_input_facing = MAX(reader->max_input_facing, fabs(inputs[TRACK_COLUMN_FACING]));
    const ground_point position = {values[TRACK_COLUMN_X], values[TRACK_COLUMN_Z]};
    if (!track_append_sample(out, reader->map, values[TRACK_COLUMN_T], position, values[TRACK_COLUMN_FACING]))
        return report_blocked_position(reader, position);
    count_unsampled_row(reader, out);
    return true;
}

static void check_thousands_separator(const track_reader *reader) {
    const bool is_expected_mark = reader->decimal_mark == '.' && reader->csv.delimiter != ';';
    if (!reader->decimal_mark || reader->is_mark_decimal || is_expected_mark) return;
    error_set(reader->error, ERROR_INPUT,
              "%s:%d: the %c in \"%.*s\" could be a thousands separator; remove those, or save the file with commas "
              "between values and a decimal point",
              reader->name, reader->decimal_line, reader->decimal_mark, FIELD_FORMAT_ARGS(reader->first_marked));
}

/* Rejects a mean interval between rows that no game's log has, which indicates the wrong unit. */
static void check_time_unit(const track_reader *reader, const recorded_track *track) {
    constexpr double MIN_MEAN_INTERVAL = 0.0009; /* Seconds. */
    constexpr double MAX_MEAN_INTERVAL = 4;
    const double duration = track_get_end_time(track) - track->samples.items[0].seconds;
    if (duration == 0) return;
    const double interval = duration / (track->samples.count - 1);
    const char *name = get_column_name(reader, TRACK_COLUMN_T);
    if (reader->format.is_time_unit_assumed && interval > MAX_MEAN_INTERVAL)
        error_set(reader->error, ERROR_INPUT,
                  "%s: the rows are %.4g apart in \"%.40s\" on average; give the track a \"time_scale\" of 0.001 if "
                  "those are milliseconds, or of 1 if they are seconds",
                  reader->name, interval, name);
    if (reader->format.columns[TRACK_COLUMN_T].scale < 1 && interval < MIN_MEAN_INTERVAL)
        error_set(reader->error, ERROR_INPUT,
                  "%s: the rows are only %.4g s apart on average; check \"time_scale\" against the unit of \"%.40s\"",
                  reader->name, interval, name);
}

static void check_facing_unit(const track_reader *reader, string_buffer *warning) {
    constexpr double MAX_RADIANS = 6.3; /* A full turn, rounded up. */
    if (!reader->format.is_facing_unit_assumed || reader->max_input_facing == 0 ||
        reader->max_input_facing > MAX_RADIANS)
        return;
    *warning = string_buffer_format(
        "%s: \"%.40s\" is read as degrees, but no value exceeds %g in magnitude; give the track a "
        "\"facing_scale\" of 57.29578 if those are radians (negative if clockwise), or of 1 if they are degrees",
        reader->name, get_column_name(reader, TRACK_COLUMN_FACING), reader->max_input_facing);
}

static void check_unsampled_rows(const track_reader *reader, string_buffer *warning) {
    if (reader->unsampled_count == 0) return;
    *warning = string_buffer_format(
        "%s:%d: this row is never sampled, because the rows before and after it have the same \"%.40s\" (%s in all); "
        "give each row its own time",
        reader->name, reader->first_unsampled_line, get_column_name(reader, TRACK_COLUMN_T),
        string_buffer_format_count(reader->unsampled_count, "such row").text);
}

bool track_csv_read(const char *name, file_contents file, const track_format *format, const map_grid *map,
                    recorded_track *out, track_warnings *warnings, error_info *error) {
    track_reader reader = {.name = name,
                           .format = *format,
                           .is_facing_required = format->columns[TRACK_COLUMN_FACING].name != nullptr,
                           .map = map,
                           .error = error};
    for (track_column column = 0; column < TRACK_COLUMN_COUNT; column++)
        if (!format->columns[column].name) reader.format.columns[column].name = columns[column].name;
    *out = (recorded_track){};
    *warnings = (track_warnings){};
    const char *text = text_file_get_content(name, file, error);
    if (text && locate_header(&reader, text) && read_header(&reader)) {
        out->has_facing = reader.field_indices[TRACK_COLUMN_FACING] >= 0;
        check_unread_facing(&reader, &warnings->facing);
        while (csv_read_row(&reader.csv) && (is_comment(&reader) || read_row(&reader, out))) continue;
        if (out->samples.count == 0) {
            ROW_FAIL(&reader, "%s", "there are no rows under the header");
        } else if (error_is_none(error)) {
            check_thousands_separator(&reader);
            check_time_unit(&reader, out);
            check_facing_unit(&reader, &warnings->facing);
            check_unsampled_rows(&reader, &warnings->unsampled_rows);
        }
    }
    mem_free(reader.csv.fields.items);
    mem_free(reader.digits.items);
    return error_is_none(error);
}
