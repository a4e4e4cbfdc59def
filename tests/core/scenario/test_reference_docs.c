/* docs/reference.md is generated from the field tables. With UPDATE_DOCS=1, this test regenerates it. */
#include "cli/output/atomic_file.h"
#include "core/json/field_reader.h"
#include "tests/support/sandbox.h"

typedef struct {
    const field_descriptor *fields;
    file_path name;
} section;

typedef VEC(section) section_list;

static const field_type *find_object_type(const field_type *type) {
    if (type->kind == FIELD_OBJECT) return type;
    return type->item_type ? find_object_type(type->item_type) : type->object_type;
}

static const char *register_section(section_list *sections, const field_type *object, const char *parent,
                                    const char *key) {
    for (int i = 0; i < sections->count; i++)
        if (sections->items[i].fields == object->fields) return sections->items[i].name.text;
    const int added =
        VEC_PUSH(*sections, (section){object->fields, path_format("%s%s%s", parent, *parent ? "." : "", key)});
    return sections->items[added].name.text;
}

static void write_value_type(FILE *out, const field_descriptor *field) {
    static const char *const kind_names[FIELD_JSON + 1] = {[FIELD_BOOL] = "true or false",
                                                           [FIELD_INTEGER] = "integer",
                                                           [FIELD_NUMBER] = "number",
                                                           [FIELD_FRACTION] = "number or fraction",
                                                           [FIELD_STRING] = "string",
                                                           [FIELD_COLOR] = "color",
                                                           [FIELD_ENUM] = "",
                                                           [FIELD_OBJECT] = "an object",
                                                           [FIELD_JSON] = "JSON"};
    const field_type *type = field->type;
    fprintf(out, "%s%s", type->accepts_bool ? "true, false or " : "",
            type->syntax ? type->syntax : kind_names[type->kind]);
    for (int i = 0; type->enum_names && type->enum_names[i]; i++)
        fprintf(out, "%s`%s`", i ? ", " : "", type->enum_names[i]);
    if (type->accepts_file) fputs(", or a file", out);
    if (field->max > field->min) fprintf(out, ", %g to %g", field->min, field->max);
    fputs(field_describe_alternatives(type).text, out);
}

static void write_section(FILE *out, section_list *sections, int index) {
    static const char *const roles[] = {"objects", "legend", "parts", "prefabs"};
    const section current = sections->items[index];
    fprintf(out, "\n## %s\n\n| Key | Value | Default | Description |\n| --- | --- | --- | --- |\n",
            index ? current.name.text : "Top level");
    for (const field_descriptor *field = current.fields; field->key; field++) {
        fprintf(out, "| `%s`%s | ", field_get_key(field),
                field->is_mutable && field->type->kind != FIELD_OBJECT ? " *" : "");
        write_value_type(out, field);
        const field_type *object = find_object_type(field->type);
        if (object)
            fprintf(out, ", as under **%s**", register_section(sections, object, current.name.text, field->key));
        if (field->default_json) {
            fprintf(out, " | `%s` | ", field->default_json);
        } else {
            fprintf(out, " | %s | ", field->is_required ? "required" : "");
        }
        fputs(field->help, out);
        const char *separator = " Only in: ";
        for (int role = 0; role < COUNT_OF(roles); role++) {
            if (!(field->role_mask & 1U << role)) continue;
            fprintf(out, "%s%s", separator, roles[role]);
            separator = ", ";
        }
        fputs(field->role_mask ? ". |\n" : " |\n", out);
    }
}

TEST(the_reference_page_matches_the_field_tables) {
    char *page = nullptr;
    size_t size = 0;
    FILE *out = open_memstream(&page, &size);
    fputs(
        "# Scenario reference\n\nEvery key of a [scenario](scenarios.md). An event's `set` may change those marked *.\n"
        "This page is generated from the field tables by `UPDATE_DOCS=1 make test`.\n",
        out);
    section_list sections = {};
    register_section(&sections, &scenario_spec_type, "", "");
    register_section(&sections, find_object_type(field_find_descriptor(&scenario_spec_type, "objects")->type), "",
                     "objects");
    for (int i = 0; i < sections.count; i++) write_section(out, &sections, i);
    fclose(out);

    error_info error = {};
    file_contents actual = {};
    if (getenv("UPDATE_DOCS")) write_file("docs/reference.md", page, size);
    assert_true(file_read("docs/reference.md", &actual, &error));
    if (strcmp(actual.bytes, page) != 0) fail_msg("docs/reference.md is stale; run: UPDATE_DOCS=1 make test");
    free(actual.bytes);
    free(sections.items);
    free(page);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_reference_page_matches_the_field_tables),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
