/* The first few distinct warnings of a load. The log belongs to the process, because a warning_observer has no context.
 */
#pragma once

#include <cjson/cJSON.h>

void warning_log_add_message(const char *message);
void warning_log_clear(void);
/* Returns a list of strings. The caller deletes it. */
[[nodiscard]] cJSON *warning_log_list_messages(void);
