/* Embree 3, loaded at run time so that only a process that traces rays pays for it. */
#pragma once

#include "core/base/error.h"

#include <embree3/rtcore.h>

/* clang-format off */
#define EMBREE_FUNCTIONS(X) \
    X(NewDevice) X(ReleaseDevice) X(GetDeviceError) \
    X(NewScene) X(ReleaseScene) X(CommitScene) X(AttachGeometryByID) \
    X(NewGeometry) X(ReleaseGeometry) X(CommitGeometry) X(SetNewGeometryBuffer) \
    X(SetGeometryInstancedScene) X(SetGeometryTransform) \
    X(SetGeometryIntersectFilterFunction) X(SetGeometryOccludedFilterFunction) \
    X(Intersect8) X(Occluded8)
/* clang-format on */

#define EMBREE_MEMBER(name) typeof(rtc##name) *name;

typedef struct {
    RTCDevice device; /* Null until embree_load succeeds. */
    EMBREE_FUNCTIONS(EMBREE_MEMBER)
} embree_api;

/* The process must not fork workers after this. */
bool embree_load(embree_api *embree, error_info *error);
void embree_release(embree_api *embree);
/* Returns false if a call on this thread has failed since the last check. */
bool embree_check(const embree_api *embree, error_info *error);
