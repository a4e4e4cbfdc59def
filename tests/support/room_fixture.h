/* A test fixture with one small scenario, for tests of commands. */
#pragma once

#include "tests/support/sandbox.h"

/* JSON for write_json: a room with goldens at frames 30 and 60. Each of `extra_members` starts with a comma. */
#define ROOM_SCENARIO(extra_members) \
    "{'duration': 2, 'size': [160, 96], 'map': {'rows': ['##########', '#...#....#', '#........#', '##########']}," \
    " 'hero': {'path': [[1, 2], [8, 2]]}, 'fog': {'radius': 3}, 'hud': false, 'golden': {'at': [0.5, " \
    "1]}" extra_members "}"
#define RUN_ROOM "fogsim run scenarios/room.json "
#define RUN_SMALL_ROOM RUN_ROOM "--size 32x20 --jobs 1 "
#define ROOM_MANIFEST "golden/room/manifest.json"
#define FIRST_GOLDEN "golden/room/frame_000030.png"
#define SECOND_GOLDEN "golden/room/frame_000060.png"

/* Runs `test` in a sandbox whose only scenario is scenarios/room.json, without goldens. */
#define room_test(test) cmocka_unit_test_setup_teardown(test, room_setup, sandbox_teardown)
int room_setup(void **state);
/* Like room_test, with the goldens approved. */
#define approved_room_test(test) cmocka_unit_test_setup_teardown(test, approved_room_setup, sandbox_teardown)
int approved_room_setup(void **state);
