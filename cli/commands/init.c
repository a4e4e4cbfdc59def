/* `fogsim init`: writes an embedded example, its dependencies and the scenario schema. */
#include "cli/commands/commands.h"
#include "cli/output/atomic_file.h"
#include "cli/output/file_operations.h"
#include "cli/platform/embedded_examples.h"
#include "cli/serialize/scenario_schema.h"
#include "core/base/suggestion.h"
#include "core/json/accessors.h"

#include <string.h>
#include <strings.h>

#define DEFAULT_EXAMPLE "dungeon"
#define SCHEMA_FILE "fogsim.schema.json"

static void print_examples(example_file_list examples) {
    for (int i = 0; i < examples.count; i++) {
        cJSON *json = cJSON_Parse(examples.items[i].bytes);
        printf("%-10s %s\n", path_get_stem(examples.items[i].path).text, json_get_string(json, "description"));
        cJSON_Delete(json);
    }
}

static const example_file *find_example(example_file_list examples, const char *name, error_info *error) {
    const file_path file = path_format("%s%s", name, path_has_extension(name, ".json") ? "" : ".json");
    mem_arena arena = {};
    name_suggestion suggestion = {.input = name};
    for (int i = 0; i < examples.count; i++)
        if (strcasecmp(examples.items[i].path, file.text) == 0) return &examples.items[i];
    for (int i = 0; i < examples.count; i++)
        suggestion_add_candidate(&suggestion, arena_copy_string(&arena, path_get_stem(examples.items[i].path).text));
    if (suggestion.best_match)
        error_set(error, ERROR_INPUT, "unknown example \"%s\"; did you mean \"%s\"?", name, suggestion.best_match);
    error_set(error, ERROR_INPUT,
              "unknown example \"%s\"; see fogsim init --list. DIR is the second operand, as in: %s", name,
              init_command.example);
    arena_free(&arena);
    return nullptr;
}

/* Examples share files, so an existing file conflicts only if its contents differ, or if it is the scenario itself. */
static bool check_conflicts(const char *directory, example_file_list files, error_info *error) {
    for (int i = 0; i < files.count; i++) {
        const file_path path = path_join(directory, files.items[i].path);
        if (path_exists(path.text) &&
            (i == 0 || !file_has_contents(path.text, files.items[i].bytes, files.items[i].size)))
            return error_set(error, ERROR_INPUT,
                             "%s: the file already exists, and init never overwrites; choose another directory",
                             path.text);
    }
    return true;
}

static void write_if_missing(const char *directory, example_file file, error_info *error) {
    const file_path path = path_join(directory, file.path);
    if (!error_is_none(error)) return;
    if (!path_exists(path.text)) {
        if (atomic_file_write_bytes(path.text, file.bytes, file.size, error)) printf("wrote %s\n", path.text);
    } else if (!file_has_contents(path.text, file.bytes, file.size)) {
        printf("kept %s, which differs from this version's schema; `fogsim schema` prints it\n", path.text);
    }
}

static void write_scenario(const char *directory, example_file example, error_info *error) {
    static const char prefix[] = "{\n  \"$schema\": \"./" SCHEMA_FILE "\",";
    char *text = MEM_NEW(char, sizeof prefix + example.size);
    const char *end = stpcpy(stpcpy(text, prefix), strchr(example.bytes, '{') + 1);
    write_if_missing(directory, (example_file){example.path, text, (size_t)(end - text)}, error);
    mem_free(text);
}

/* The scenario comes last, so that an interrupted init can be run again. */
static void write_example(const char *directory, example_file example, error_info *error) {
    const example_file_list files = embedded_examples_collect_dependencies(example);
    if (check_conflicts(directory, files, error)) {
        for (int i = 1; i < files.count; i++) write_if_missing(directory, files.items[i], error);
        char *schema = scenario_schema_generate_json();
        write_if_missing(directory, (example_file){SCHEMA_FILE, schema, strlen(schema)}, error);
        mem_free(schema);
        write_scenario(directory, example, error);
    }
    mem_free(files.items);
}

static bool execute_init(const parsed_arguments *args, error_info *error) {
    const argument_list operands = args->operands;
    if (args->values[FLAG_LIST] && operands.count > 0)
        return error_set(error, ERROR_INPUT, "--list takes no EXAMPLE or DIR; omit --list to write \"%s\"",
                         operands.items[0]);
    const example_file_list examples = embedded_examples_list_scenarios();
    if (args->values[FLAG_LIST]) {
        print_examples(examples);
    } else {
        const example_file *example =
            find_example(examples, operands.count > 0 ? operands.items[0] : DEFAULT_EXAMPLE, error);
        if (example) write_example(operands.count > 1 ? operands.items[1] : "", *example, error);
    }
    mem_free(examples.items);
    return true;
}

const command_spec init_command = {
    .name = "init",
    .operands = "[EXAMPLE] [DIR]",
    .summary = "Write an example to start from, with the files that it refers to and the schema.\n"
               "By default that is " DEFAULT_EXAMPLE ", in the current directory. It never overwrites.",
    .example = "fogsim init dungeon mine",
    .max_operands = 2,
    .flag_mask = FLAG_BIT(LIST),
    .run = execute_init};
