/* Default clips and hands, with the naming conventions of common rigs. */
#include "core/animation/rig_names.h"
#include "tests/core/animation/rig_fixture.h"

static constexpr int MAX_NAME_COUNT = 6;

TEST(the_plainest_clip_name_of_a_role_is_chosen) {
    const struct {
        clip_role role;
        int expected;
        const char *names[MAX_NAME_COUNT];
    } cases[] = {{CLIP_IDLE, 2, {"2H_Melee_Idle", "Idle_Sword", "Idle"}},
                 {CLIP_IDLE, 1, {"JumpIdle", "Armature|idle"}},
                 {CLIP_IDLE, 0, {"Survey", "Walk", "Run"}},
                 {CLIP_WALK, 2, {"Running_A", "Walking_Backwards", "Walking_A", "Walking_B"}},
                 {CLIP_WALK, 1, {"walk_left", "RUN"}},
                 {CLIP_WALK, RIG_NONE, {"Trunk", "Moonwalk", ""}},
                 {CLIP_SWING, 2, {"Attack_Chop", "Attack_Slice_Diagonal", "Attack_Slice_Horizontal"}},
                 {CLIP_SWING, 1, {"Punch", "swordAttack01"}}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        rig_clip clips[MAX_NAME_COUNT] = {};
        scene_rig rig = {.clips = clips};
        for (; cases[i].names[rig.clip_count]; rig.clip_count++)
            clips[rig.clip_count].name = cases[i].names[rig.clip_count];
        assert_int_equal(rig_names_find_clip(&rig, cases[i].role), cases[i].expected);
    }
}

TEST(a_hand_is_preferred_to_its_controls_and_fingers_and_a_slot_to_the_hand) {
    const struct {
        int left, right;
        const char *names[MAX_NAME_COUNT];
    } cases[] = {{4, 2, {"handIK.r", "wrist.r", "hand.r", "hand.l", "handslot.l"}},
                 {0, 2, {"mixamorig:LeftHand", "mixamorig:LeftHandThumb1", "mixamorig:RightHand"}},
                 {2, 1, {"ik_hand_l", "Bip01 R Hand", "hand_l"}},
                 {RIG_NONE, RIG_NONE, {"Handle_R", "Hand", "LeftFoot"}}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        rig_node nodes[MAX_NAME_COUNT] = {};
        scene_rig rig = {.nodes = nodes};
        for (; cases[i].names[rig.node_count]; rig.node_count++)
            nodes[rig.node_count].name = cases[i].names[rig.node_count];
        assert_int_equal(rig_names_find_hand(&rig, HAND_LEFT), cases[i].left);
        assert_int_equal(rig_names_find_hand(&rig, HAND_RIGHT), cases[i].right);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_plainest_clip_name_of_a_role_is_chosen),
        cmocka_unit_test(a_hand_is_preferred_to_its_controls_and_fingers_and_a_slot_to_the_hand),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
