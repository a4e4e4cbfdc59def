/* Implements fogsim/base.h: result names, the version, the allocator hook and time-step splitting. */
#include "core/api/handle.h"
#include "core/api/validation.h"
#include "core/base/memory.h"
#include "core/base/time_step.h"

#include <fogsim/version.h>

const char *fogsim_get_result_name(fogsim_result result) {
    switch (result) {
    case FOGSIM_OK: return "FOGSIM_OK";
    case FOGSIM_ERROR_INVALID_ARGUMENT: return "FOGSIM_ERROR_INVALID_ARGUMENT";
    case FOGSIM_ERROR_INVALID_STATE: return "FOGSIM_ERROR_INVALID_STATE";
    case FOGSIM_ERROR_INVALID_DATA: return "FOGSIM_ERROR_INVALID_DATA";
    case FOGSIM_ERROR_UNSUPPORTED_VERSION: return "FOGSIM_ERROR_UNSUPPORTED_VERSION";
    case FOGSIM_ERROR_BUFFER_TOO_SMALL: return "FOGSIM_ERROR_BUFFER_TOO_SMALL";
    case FOGSIM_ERROR_NOT_FOUND: return "FOGSIM_ERROR_NOT_FOUND";
    case FOGSIM_ERROR_SYSTEM: return "FOGSIM_ERROR_SYSTEM";
    }
    return "unknown";
}

fogsim_version fogsim_get_version(void) {
    return (fogsim_version){FOGSIM_VERSION_MAJOR, FOGSIM_VERSION_MINOR, FOGSIM_VERSION_PATCH};
}

fogsim_result fogsim_set_allocator(const fogsim_allocator *allocator, fogsim_error *error) {
    if (allocator && !(allocator->allocate && allocator->reallocate && allocator->deallocate))
        return api_set_error(error, FOGSIM_ERROR_INVALID_ARGUMENT,
                             "allocator.allocate, allocator.reallocate or allocator.deallocate is NULL");
    const int handle_count = api_count_handles();
    if (handle_count > 0)
        return api_set_error(error, FOGSIM_ERROR_INVALID_STATE,
                             "the allocator cannot change while handles exist (handle count %d)", handle_count);
    if (allocator) {
        mem_set_allocator(
            &(mem_allocator){allocator->allocate, allocator->reallocate, allocator->deallocate, allocator->context});
    } else {
        mem_set_allocator(nullptr);
    }
    return FOGSIM_OK;
}

fogsim_result fogsim_split_time_step(double dt, fogsim_substeps *substeps, fogsim_error *error) {
    if (!API_CHECK_RANGE(dt, 0, FOGSIM_MAX_DT, error) || !API_CHECK_POINTER(substeps, error))
        return FOGSIM_ERROR_INVALID_ARGUMENT;
    const time_substeps split = time_step_split(dt);
    *substeps = (fogsim_substeps){split.count, split.duration};
    return FOGSIM_OK;
}
