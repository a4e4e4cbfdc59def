/* Setup functions that write ROOM_SCENARIO into a sandbox. */
#include "tests/support/room_fixture.h"

int room_setup(void **state) {
    if (sandbox_setup(state) != 0) return -1;
    run_checked("rm -r scenarios golden");
    write_json("scenarios/room.json", ROOM_SCENARIO(""));
    return 0;
}

int approved_room_setup(void **state) {
    if (room_setup(state) != 0) return -1;
    run_checked("fogsim approve");
    return 0;
}
