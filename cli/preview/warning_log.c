/* A fixed array, searched for duplicates: the two sides of a split screen give the same warnings. */
#include "cli/preview/warning_log.h"

#include "core/base/memory.h"

#include <string.h>

static constexpr int MAX_MESSAGES = 20;

static char *messages[MAX_MESSAGES];
static int message_count;

void warning_log_add_message(const char *message) {
    for (int i = 0; i < message_count; i++)
        if (strcmp(messages[i], message) == 0) return;
    if (message_count == MAX_MESSAGES) return;
    messages[message_count] = mem_copy_string(message);
    message_count++;
}

void warning_log_clear(void) {
    for (int i = 0; i < message_count; i++) mem_free(messages[i]);
    message_count = 0;
}

cJSON *warning_log_list_messages(void) {
    return cJSON_CreateStringArray((const char *const *)messages, message_count);
}
