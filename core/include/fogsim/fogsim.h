/* libfogsim: fog of war, weather and shattering for games. This header includes the entire public API.
 *
 * Units are meters, seconds and degrees, and y is up. A cell is 1 m wide, and integer coordinates are cell centers.
 *
 * A function that can fail takes a final `fogsim_error *`, which may be NULL. It returns a fogsim_result, or a pointer
 * that is NULL on failure, and a failed call changes no handle. A function without that parameter cannot fail: given a
 * NULL handle, it does nothing and returns zeros.
 *
 * Functions copy their arguments, so no array or string has to outlive a call. Different handles may be used from
 * different threads at once. The library never prints or reads a clock, and equal calls give bit-identical results. */
#ifndef FOGSIM_FOGSIM_H
#define FOGSIM_FOGSIM_H

#include "base.h"
#include "fog.h"
#include "geometry.h"
#include "scenario.h"
#include "shatter.h"
#include "shatter_params.h"
#include "shatter_scene.h"
#include "solid.h"
#include "version.h"
#include "weather.h"

#endif
