/* Fuzz target for a CSV track, used by the hero on a map or by the hero and an observer on open ground. */
#include "tests/fuzz/harness.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char *const scenarios[] = {
        "{\"map\": {\"file\": \"vault.tmj\"}, \"hero\": {\"track\": \"input\"}, \"fog\": {}, \"duration\": \"route\"}",
        "{\"hero\": {\"track\": \"input\"}, \"observers\": [{\"track\": \"input\"}], \"fog\": {\"radius\": 2}}",
        "{\"map\": {\"file\": \"vault.tmj\"}, \"hero\": {\"track\": {\"file\": \"input\", \"scale\": \"1/16\", "
        "\"columns\": {\"t\": \"time\", \"z\": \"y\"}, \"offset\": [-0.5, -0.5], \"time_scale\": 0.001, "
        "\"time_origin\": \"first\"}}, \"fog\": {}}"};
    const bool is_pixel_log = memmem(data, size, "time", strlen("time")) != nullptr;
    fuzz_mock_file("scenarios/input", data, size);
    fuzz_run_scenario(
        &(scenario_source){.path = "scenarios/input.json", .text = scenarios[is_pixel_log ? 2 : size % 8 != 0]});
    return 0;
}
