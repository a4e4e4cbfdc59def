/* The allocator hook, and copies of sparse arrays. */
#include "core/sim/frame_builder.h"
#include "tests/support/testing.h"

/* Each block is offset by a header, so that passing it to the C library's free or realloc crashes. */
static constexpr size_t HEADER_SIZE = sizeof(max_align_t);

static void *allocate_block(size_t size, void *context) {
    int *block_count = context;
    (*block_count)++;
    char *block = malloc(HEADER_SIZE + size);
    assert_non_null(block);
    return (char *)memset(block, 0xa5, HEADER_SIZE + size) + HEADER_SIZE;
}

static void *reallocate_block(void *block, size_t size, [[maybe_unused]] void *context) {
    char *resized = realloc((char *)block - HEADER_SIZE, HEADER_SIZE + size);
    assert_non_null(resized);
    return resized + HEADER_SIZE;
}

static void deallocate_block(void *block, void *context) {
    int *block_count = context;
    (*block_count)--;
    free((char *)block - HEADER_SIZE);
}

TEST(a_scenario_and_its_simulation_return_every_block_to_the_allocator) {
    const char *const paths[] = {"scenarios/ruins.json", "scenarios/rooms.json", "scenarios/props.json",
                                 "scenarios/vault.json"};
    static int block_count;
    mem_set_allocator(&(mem_allocator){allocate_block, reallocate_block, deallocate_block, &block_count});
    for (int i = 0; i < COUNT_OF(paths); i++) {
        loaded_scenario *scenario = scenario_load(&(scenario_source){.path = paths[i]}, &(error_info){});
        assert_non_null(scenario);
        sim_state *sim = sim_create(scenario);
        advance_simulation(sim, 300);
        sim_destroy(sim_clone(sim));
        frame_builder builder = {};
        frame_builder_build(sim, &builder);
        frame_builder_free(&builder);
        assert_true(block_count > 0);
        free_simulation(sim);
        assert_int_equal(block_count, 0);
    }
    mem_set_allocator(nullptr);
}

TEST(a_sparse_copy_equals_its_source) {
    constexpr int SIZE = 10000;
    const int nonzero_indices[] = {0, 4095, 4096, SIZE - 1};
    for (int i = 0; i < COUNT_OF(nonzero_indices); i++) {
        uint8_t bytes[SIZE] = {};
        bytes[nonzero_indices[i]] = 1;
        uint8_t *copy = mem_copy_sparse(bytes, SIZE, 1);
        assert_memory_equal(copy, bytes, SIZE);
        mem_free(copy);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_scenario_and_its_simulation_return_every_block_to_the_allocator),
        cmocka_unit_test(a_sparse_copy_equals_its_source),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
