/* The scene description: models and the terrain. It is plain data, immutable after loading. */
#pragma once

#include "core/scene/model.h"
#include "core/scene/terrain.h"
