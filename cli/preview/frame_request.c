/* Merges the flags of a request into those of the command line. run_plan.h validates their values. */
#include "cli/preview/frame_request.h"

#include "cli/options/sweep.h"
#include "cli/preview/override_guard.h"

#include <string.h>

static const flag_id request_flags[] = {FLAG_SIZE, FLAG_LAYERS, FLAG_SET, FLAG_VERSUS};

static bool is_override_flag(flag_id flag) {
    return flag == FLAG_SET || flag == FLAG_VERSUS;
}

/* --versus rejects a repeated path, and in --set it would only lengthen the copied flags. */
static void remove_replaced_overrides(argument_list *overrides, const char *override) {
    for (int index; (index = sweep_find_replaced_override(overrides, override)) < overrides->count;) {
        overrides->count--;
        memmove(overrides->items + index, overrides->items + index + 1,
                (size_t)(overrides->count - index) * sizeof *overrides->items);
    }
}

static bool add_flag_value(parsed_arguments *args, flag_id flag, const cJSON *value, error_info *error) {
    if (!cJSON_IsString(value))
        return error_set(error, ERROR_INPUT, "request key \"%s\": expected a string", command_line_get_flag_name(flag));
    if (is_override_flag(flag)) {
        if (!override_guard_check(value->valuestring, error)) return false;
        remove_replaced_overrides(&args->all_values[flag], value->valuestring);
    }
    args->values[flag] = value->valuestring;
    VEC_PUSH(args->all_values[flag], value->valuestring);
    return true;
}

static bool read_member(frame_request *request, const cJSON *member, error_info *error) {
    if (strcmp(member->string, "frame") == 0) {
        request->frame = member->valueint;
        return (cJSON_IsNumber(member) && member->valuedouble == member->valueint && member->valueint >= 0) ||
               error_set(error, ERROR_INPUT, "request key \"frame\": expected a non-negative integer");
    }
    for (int i = 0; i < COUNT_OF(request_flags); i++) {
        const flag_id flag = request_flags[i];
        if (strcmp(member->string, command_line_get_flag_name(flag)) != 0) continue;
        if (!cJSON_IsArray(member)) return add_flag_value(&request->args, flag, member, error);
        for (const cJSON *value = member->child; value; value = value->next)
            if (!add_flag_value(&request->args, flag, value, error)) return false;
        return true;
    }
    return error_set(error, ERROR_INPUT, "unknown request key \"%.60s\"", member->string);
}

bool frame_request_parse(frame_request *request, const parsed_arguments *base_args, const char *body,
                         error_info *error) {
    *request = (frame_request){.args.operands = VEC_CLONE(base_args->operands),
                               .body = cJSON_ParseWithOpts(body, nullptr, true)};
    for (flag_id flag = 0; flag < FLAG_COUNT; flag++) {
        request->args.values[flag] = base_args->values[flag];
        request->args.all_values[flag] = VEC_CLONE(base_args->all_values[flag]);
    }
    if (!request->args.values[FLAG_AT]) request->args.values[FLAG_AT] = "0";
    if (!cJSON_IsObject(request->body)) return error_set(error, ERROR_INPUT, "the request body is not a JSON object");
    for (const cJSON *member = request->body->child; member; member = member->next)
        if (!read_member(request, member, error)) return false;
    return true;
}

void frame_request_free(frame_request *request) {
    command_line_free_arguments(&request->args);
    cJSON_Delete(request->body);
    *request = (frame_request){};
}

bool frame_request_has_equal_flag(const frame_request *first, const frame_request *second, flag_id flag) {
    const argument_list first_values = first->args.all_values[flag], second_values = second->args.all_values[flag];
    if (first_values.count != second_values.count) return false;
    for (int i = 0; i < first_values.count; i++)
        if (strcmp(first_values.items[i], second_values.items[i]) != 0) return false;
    return true;
}

bool frame_request_has_equal_flags(const frame_request *first, const frame_request *second) {
    for (int i = 0; i < COUNT_OF(request_flags); i++)
        if (!frame_request_has_equal_flag(first, second, request_flags[i])) return false;
    return true;
}

static void append_overrides(shell_command *command, const parsed_arguments *args) {
    static const flag_id override_flags[] = {FLAG_SET, FLAG_VERSUS};
    for (const flag_id *flag = override_flags; flag < override_flags + COUNT_OF(override_flags); flag++)
        for (int i = 0; i < args->all_values[*flag].count; i++)
            shell_command_append_flag(command, *flag, args->all_values[*flag].items[i]);
}

void frame_request_add_command(const frame_request *request, const char *time_text, cJSON *metadata) {
    static const flag_id image_flags[] = {FLAG_VARIANT, FLAG_DT, FLAG_SIZE, FLAG_LAYERS, FLAG_BACKEND};
    shell_command command = {};
    shell_command_append_text(&command, "fogsim run");
    shell_command_append_operand(&command, request->args.operands.items[0]);
    shell_command_append_flag(&command, FLAG_AT, time_text);
    for (int i = 0; i < COUNT_OF(image_flags); i++)
        shell_command_append_flag(&command, image_flags[i], request->args.values[image_flags[i]]);
    const int overrides_offset = command.count;
    append_overrides(&command, &request->args);
    VEC_PUSH(command, '\0');
    const char *overrides = command.items + overrides_offset;
    cJSON_AddStringToObject(metadata, "command", command.items);
    cJSON_AddStringToObject(metadata, "flags", overrides + strspn(overrides, " "));
    mem_free(command.items);
}
