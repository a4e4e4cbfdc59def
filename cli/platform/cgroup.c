/* Finds the cgroup mounts in /proc/self/mountinfo, and reads the CPU quota of each ancestor of this process. */
#include "cli/platform/cgroup.h"

#include "cli/platform/path.h"
#include "core/base/string_util.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

typedef enum { CGROUP_V1, CGROUP_V2, CGROUP_VERSION_COUNT } cgroup_version;

typedef struct {
    cgroup_version version;
    const char *cgroup;    /* The cgroup that is visible at `directory`. */
    const char *directory; /* The mount point. */
} cgroup_mount;

static bool has_cpu_controller(char *comma_separated_names) {
    while (comma_separated_names)
        if (strcmp(strsep(&comma_separated_names, ","), "cpu") == 0) return true;
    return false;
}

/* Each line of /proc/self/cgroup is "hierarchy:controllers:path"; version 2 lists no controllers. */
static void read_own_cgroups(const char *root, file_path cgroups[static CGROUP_VERSION_COUNT]) {
    FILE *file = fopen(path_format("%s/proc/self/cgroup", root).text, "re");
    if (!file) return;
    char *line = nullptr;
    size_t capacity = 0;
    while (getline(&line, &capacity, file) > 0) {
        char *cursor = line;
        strsep(&cursor, ":");
        char *controllers = strsep(&cursor, ":");
        const char *path = strsep(&cursor, "\n");
        if (!path) continue;
        if (*controllers == '\0') {
            cgroups[CGROUP_V2] = path_format("%s", path);
        } else if (has_cpu_controller(controllers)) {
            cgroups[CGROUP_V1] = path_format("%s", path);
        }
    }
    free(line);
    fclose(file);
}

/* Decodes in place the octal escapes, such as \040, that mountinfo uses for white space and backslashes. */
static const char *unescape_path(char *path) {
    constexpr int OCTAL_BASE = 8;
    constexpr int DIGIT_COUNT = 3;
    for (char *escape = strchr(path, '\\'); escape; escape = strchr(escape + 1, '\\')) {
        if (strspn(escape + 1, "01234567") < DIGIT_COUNT) continue;
        const char digits[] = {escape[1], escape[2], escape[3], '\0'};
        const char *suffix = escape + 1 + DIGIT_COUNT;
        *escape = (char)strtol(digits, nullptr, OCTAL_BASE);
        memmove(escape + 1, suffix, strlen(suffix) + 1);
    }
    return path;
}

/* A line is "id parent device root mount-point options [tags] - type source super-options". Returns false unless it
 * mounts a hierarchy that can limit CPU time. `mount` points into `line`. */
static bool parse_mount(char *line, cgroup_mount *mount) {
    constexpr int ROOT_FIELD_INDEX = 3;
    char *cursor = line;
    for (int i = 0; i < ROOT_FIELD_INDEX; i++) strsep(&cursor, " ");
    char *cgroup = strsep(&cursor, " ");
    char *directory = strsep(&cursor, " ");
    cursor = cursor ? strstr(cursor, " - ") : nullptr;
    if (!cursor) return false;
    cursor += strlen(" - ");
    const char *type = strsep(&cursor, " ");
    strsep(&cursor, " ");
    char *options = strsep(&cursor, "\n");
    const bool is_v2 = strcmp(type, "cgroup2") == 0;
    if (!is_v2 && (strcmp(type, "cgroup") != 0 || !has_cpu_controller(options))) return false;
    *mount = (cgroup_mount){is_v2 ? CGROUP_V2 : CGROUP_V1, unescape_path(cgroup), unescape_path(directory)};
    return true;
}

/* Returns the number at `field_index` of the first line of `directory`/`name`, or 0 if there is none. */
static double read_number(const char *directory, const char *name, int field_index) {
    constexpr int LINE_CAPACITY = 64;
    FILE *file = fopen(path_join(directory, name).text, "re");
    if (!file) return 0;
    char line[LINE_CAPACITY];
    char *cursor = fgets(line, sizeof line, file);
    fclose(file);
    for (int i = 0; i < field_index; i++) strsep(&cursor, " ");
    return cursor ? strtod(cursor, nullptr) : 0;
}

/* An unlimited quota is "max" in version 2, and -1 in version 1. */
static double read_directory_quota(const char *directory, cgroup_version version) {
    const bool is_v2 = version == CGROUP_V2;
    const double quota = read_number(directory, is_v2 ? "cpu.max" : "cpu.cfs_quota_us", 0);
    if (!(quota > 0)) return INFINITY;
    const double period = is_v2 ? read_number(directory, "cpu.max", 1) : read_number(directory, "cpu.cfs_period_us", 0);
    return period > 0 ? quota / period : INFINITY;
}

/* Returns the path of `cgroup` below `ancestor` (empty, or starting with a slash), or null if it is not below it. */
static const char *get_relative_path(const char *cgroup, const char *ancestor) {
    if (!string_starts_with(cgroup, ancestor)) return nullptr;
    const char *relative = strcmp(ancestor, "/") == 0 ? cgroup : cgroup + strlen(ancestor);
    /* A cgroup outside the root of the cgroup namespace starts with "/..". */
    const bool is_outside = strcmp(relative, "/..") == 0 || string_starts_with(relative, "/../");
    return !is_outside && (*relative == '\0' || *relative == '/') ? relative : nullptr;
}

static double read_mount_quota(const char *root, const cgroup_mount *mount, const char *own_cgroup) {
    const char *relative = get_relative_path(own_cgroup, mount->cgroup);
    double quota = INFINITY;
    for (int length = 0; relative && length <= (int)strlen(relative); length++) {
        if (relative[length] != '/' && relative[length] != '\0') continue;
        const file_path directory = path_format("%s%s%.*s", root, mount->directory, length, relative);
        quota = fmin(quota, read_directory_quota(directory.text, mount->version));
    }
    return quota;
}

double cgroup_read_cpu_quota(const char *root) {
    file_path own_cgroups[CGROUP_VERSION_COUNT] = {};
    read_own_cgroups(root, own_cgroups);
    FILE *file = fopen(path_format("%s/proc/self/mountinfo", root).text, "re");
    if (!file) return INFINITY;
    double quota = INFINITY;
    char *line = nullptr;
    size_t capacity = 0;
    while (getline(&line, &capacity, file) > 0) {
        cgroup_mount mount;
        if (parse_mount(line, &mount))
            quota = fmin(quota, read_mount_quota(root, &mount, own_cgroups[mount.version].text));
    }
    free(line);
    fclose(file);
    return quota;
}
