/* The interface of clashing_engine.c, with type and macro names that are common in games. */
#pragma once

#define MIN 7

typedef int point;
typedef int cell;
typedef int pose;
typedef int vec3;

point ray_locate(void);
cell raycast_make_coordinate(void);
pose mem_alloc(void);
vec3 fog_step(void);
