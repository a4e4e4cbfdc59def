/* The flag table, the description of a subcommand, and the command-line parser. */
#pragma once

#include "core/base/error.h"
#include "core/base/memory.h"

#include <stdint.h>

/* Every flag of every command: its enumerator, name, metavar (null if it takes no value) and help text. */
#define FLAGS(X) \
    X(FRAMES, "frames", "N", "frame count (default: the scenario's duration)") \
    X(AT, "at", "T", "only the first frame at or after T seconds") \
    X(OUT, "out", "DIR", "output directory (default: out/NAME); with --at, a .png file") \
    X(DT, "dt", "DT", "seconds per frame, as 1/60 or 0.02; or `real`: the wall time of the previous frame") \
    X(REPLAY, "replay", "FILE", "take each frame's dt from an earlier run's trace.jsonl") \
    X(SIZE, "size", "WxH", "image size in pixels, such as 1280x720 or 390x844") \
    X(QUALITY, "quality", "NAME", "default, or high: ray traced and supersampled; short for --set quality=NAME") \
    X(EVERY, "every", "N", "draw only frames N, 2N, ...") \
    X(RANGE, "range", "A:B", "draw only frames A to B, adding them to an identical run") \
    X(SHARD, "shard", "I/N", "process only shard I of N, counted from 1") \
    X(LAYERS, "layers", "LIST", "which of color,fog,wet,ids to write, or none (default: color)") \
    X(VERSUS, "versus", "PATH=VALUE", "split the screen, with this override on the right; may be repeated") \
    X(SEEN_FROM, "seen-from", "REGION", "show the floor from which a named area, or X,Z,WIDTH,HEIGHT, is seen") \
    X(SHEET, "sheet", "FILE", "also write a .png contact sheet of evenly spaced frames") \
    X(VIDEO, "video", "FILE", "also write an .mp4, .webm or .gif that plays in real time; needs ffmpeg") \
    X(REPEAT, "repeat", "N", "repetitions of each run (default: 5)") \
    X(NO_RENDER, "no-render", nullptr, "time only the simulation, without GL") \
    X(SWEEP, "sweep", "PATH=A,B,C", "compare these values of a scenario key; may be repeated") \
    X(VARIANT, "variant", "NAME", "select variants by name, by a part such as fog.radius=3, or `all`") \
    X(PROFILE, "profile", "FILE", "write trace events for Perfetto") \
    X(BUDGET, "budget", "NAME=LIMIT", "fail over a limit, such as fog.p95_us=50; may be repeated") \
    X(BASELINE, "baseline", "FILE", "fail on a slowdown from the --json of an earlier run") \
    X(MAX_REGRESSION, "max-regression", "N%", "the slowdown that --baseline allows (default: 10%)") \
    X(FULL, "full", nullptr, "add the map's rows, the fog of every cell and the pose of every piece") \
    X(RESOLVED, "resolved", nullptr, "print the scenario itself, with its defaults and --set written out") \
    X(LIST, "list", nullptr, "list the examples, and write nothing") \
    X(GOLDEN, "golden", "DIR", "directory of the approved images (default: golden)") \
    X(DIFFERENCE, "out", "FILE", "draw the difference into this .png file; for two directories, into this directory") \
    X(IGNORE, "ignore", "X,Y,W,H", "do not compare this rectangle, in pixels from the top left; may be repeated") \
    X(REPORT, "report", "DIR", "write index.html, a page that shows each failure, into this directory") \
    X(JUNIT, "junit", "FILE", "write the results as JUnit XML") \
    X(JSON, "json", "FILE", "write the results as JSON") \
    X(PRUNE, "prune", nullptr, "also remove this suite's goldens that no scenario uses") \
    X(DRAWING_ONLY, "drawing-only", nullptr, "reject any scenario whose simulation changed") \
    X(FROM, "from", "REPORT", "take the images from the directory of a `test --report`, and draw nothing") \
    X(OBJECT, "object", "ID", "the object, which must be breakable") \
    X(ANIMATION, "animation", nullptr, "write the complete scene, with keyframes for all that moves") \
    X(GLB_FILE, "out", "FILE", "the .glb file to write") \
    X(PORT, "port", "N", "the TCP port on 127.0.0.1 (default: any free one)") \
    X(SET, "set", "PATH=VALUE", "override a scenario value, such as fog.radius=9; may be repeated") \
    X(BACKEND, "backend", "NAME", "auto, osmesa, egl or gpu (default: auto, which never uses a GPU)") \
    X(JOBS, "jobs", "N", "cores to use (default: all); never changes an image")

#define FLAG_ENUM(NAME, ...) FLAG_##NAME,
typedef enum { FLAGS(FLAG_ENUM) FLAG_COUNT } flag_id;
#define FLAG_BIT(NAME) (UINT64_C(1) << FLAG_##NAME)
static_assert(FLAG_COUNT <= UINT64_WIDTH);

typedef VEC(const char *) argument_list;

typedef struct {
    argument_list operands;
    const char *values[FLAG_COUNT];       /* The last value of each flag; null if absent, "" for a switch. */
    argument_list all_values[FLAG_COUNT]; /* Every value of each flag, in order. */
    char *seen_from_override;             /* The --set that --seen-from stands for, or null. */
} parsed_arguments;

typedef struct {
    const char *name, *operands, *summary, *example;
    int min_operands, max_operands;
    uint64_t flag_mask;
    /* Returns true if every check passed. If `error` is set, it determines the exit status instead. */
    bool (*run)(const parsed_arguments *args, error_info *error);
} command_spec;

const char *command_line_get_flag_name(flag_id flag);
const char *command_line_get_flag_metavar(flag_id flag);
const char *command_line_get_flag_help(flag_id flag);
bool command_line_accepts_flag(const command_spec *command, flag_id flag);
void command_line_print_help(const command_spec *command);
/* `argv[0]` is the command name. Free `args` whether this succeeds or not. */
[[nodiscard]] bool command_line_parse_arguments(const command_spec *command, int argc, char **argv,
                                                parsed_arguments *args, error_info *error);
/* In the message of `error`, replaces the location "--set `override`" with "--`flag` `value`", which the user gave for
 * it. Returns false if the message has no such location. */
bool command_line_relocate_error(const char *override, flag_id flag, const char *value, error_info *error);
void command_line_free_arguments(parsed_arguments *args);
