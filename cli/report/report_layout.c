/* Derives the paths of a report's images from the names of their groups. */
#include "cli/report/report_layout.h"

#include "cli/output/output_directory.h"
#include "core/math/scalar.h"

#include <string.h>

#define PORTABLE_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-=,+@"

file_path report_get_actual_image_path(const char *scenario_name, int frame) {
    return path_format(REPORT_ACTUAL_DIRECTORY "/%s/%s", scenario_name,
                       output_directory_format_frame_name(frame, LAYER_COLOR).text);
}

/* Returns the end of `name`, with an underscore for each byte that is not portable. */
static file_path make_slug(const char *name) {
    constexpr size_t MAX_SLUG_LENGTH = 64;
    const size_t length = strlen(name);
    file_path slug = path_format("%s", name + length - MIN(length, MAX_SLUG_LENGTH));
    for (char *character = slug.text; *character; character++)
        if (!strchr(PORTABLE_CHARACTERS, *character)) *character = '_';
    return slug;
}

file_path report_get_image_path(const test_results *results, const check_group *group, const test_check *check,
                                image_role role) {
    const bool has_portable_name = !group->name[strspn(group->name, PORTABLE_CHARACTERS "/")];
    if (role == IMAGE_ROLE_ACTUAL && check->frame && has_portable_name)
        return report_get_actual_image_path(group->name, check->frame);
    /* Two groups may have the same slug. */
    const int group_number = (int)(group - results->groups.items) + 1;
    string_buffer stem = string_buffer_format("%d-%s", group_number, make_slug(group->name).text);
    if (check->frame) string_buffer_append(&stem, "-", "%d", check->frame);
    return path_format(REPORT_COMPARISON_DIRECTORY "/%s-%s.png", stem.text, image_role_names[role]);
}
