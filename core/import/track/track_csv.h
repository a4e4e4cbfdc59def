/* Reads a recorded track from a CSV file with columns of time, position and, optionally, facing. */
#pragma once

#include "core/actor/track.h"
#include "core/base/file.h"
#include "core/base/string_buffer.h"

typedef enum { TRACK_COLUMN_T, TRACK_COLUMN_X, TRACK_COLUMN_Z, TRACK_COLUMN_FACING, TRACK_COLUMN_COUNT } track_column;

/* The value of a column is (input - `origin`) * `scale` + `offset`. */
typedef struct {
    const char *name; /* Null selects the default: t, x, z, or an optional facing. */
    double origin, scale, offset;
} track_column_format;

typedef struct {
    track_column_format columns[TRACK_COLUMN_COUNT];
    bool starts_at_first_row;    /* The first row's time replaces the `origin` of t. */
    bool ignores_other_columns;  /* Otherwise a file without a facing may have none but y. */
    bool is_time_unit_assumed;   /* A file whose times appear to be milliseconds is rejected. */
    bool is_facing_unit_assumed; /* Facings that appear to be radians get a warning. */
    bool has_view_cone;          /* An unread column that appears to be the facing gets a warning. */
} track_format;

/* Seconds, cells and degrees, in the columns t, x, z and facing. */
#define TRACK_DEFAULT_FORMAT ((track_format){.columns = {{.scale = 1}, {.scale = 1}, {.scale = 1}, {.scale = 1}}})

/* Each is empty if it does not apply. */
typedef struct {
    string_buffer facing;         /* The facing is probably misread. */
    string_buffer unsampled_rows; /* A row is between two others of the same time. */
} track_warnings;

/* `name` prefixes errors. Samples are checked against `map`, which is nullptr for open ground. Free
 * `out->samples.items` on both success and failure. */
bool track_csv_read(const char *name, file_contents file, const track_format *format, const map_grid *map,
                    recorded_track *out, track_warnings *warnings, error_info *error);
