/* The scenario that stands for a level file when one is given in place of a scenario. */
#pragma once

/* Returns the text of a scenario that shows the level file at `path` from above, or null if `path` is not a level file.
 * Free it with cJSON_free. */
[[nodiscard]] char *level_preview_make_scenario(const char *path);
