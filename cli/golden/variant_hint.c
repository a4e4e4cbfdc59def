/* Builds `fogsim run --variant` command lines. */
#include "cli/golden/variant_hint.h"

#include "cli/options/shell_command.h"
#include "core/base/utf8.h"

static void add_note(test_run *run, const suite_entry *entry, check_group *group) {
    const argument_list *overrides = &run->suite.args->all_values[FLAG_SET];
    shell_command note = {};
    if (group->note) shell_command_append_text(&note, string_buffer_format("%s; ", group->note).text);
    shell_command_append_text(&note, "to draw it: fogsim run");
    shell_command_append_operand(&note, entry->path);
    shell_command_append_flag(&note, FLAG_VARIANT, entry->variant);
    for (int i = 0; i < overrides->count; i++) shell_command_append_flag(&note, FLAG_SET, overrides->items[i]);
    VEC_PUSH(note, '\0');
    utf8_sanitize(note.items);
    group->note = ARENA_COPY_VEC(&run->results.arena, note);
    mem_free(note.items);
}

void variant_hint_add_notes(test_run *run) {
    for (int i = 0; i < run->suite.entries.count; i++) {
        const suite_entry *entry = &run->suite.entries.items[i];
        check_group *group = &run->results.groups.items[i];
        if (entry->variant && !entry->has_error && check_group_count_failures(group) > 0) add_note(run, entry, group);
    }
}
