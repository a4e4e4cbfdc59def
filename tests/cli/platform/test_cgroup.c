/* CPU quotas, on mock /proc and /sys trees below the directory "root". */
#include "cli/platform/cgroup.h"
#include "cli/platform/path.h"
#include "tests/support/sandbox.h"

#define V2_MOUNT "30 24 0:26 / /sys/fs/cgroup rw,nosuid shared:4 - cgroup2 cgroup2 rw,nsdelegate\n"
#define V1_MOUNT(cgroup) "31 24 0:27 " cgroup " /sys/fs/cgroup/cpu,cpuacct rw - cgroup cgroup rw,cpu,cpuacct\n"
#define V1_DIRECTORY "sys/fs/cgroup/cpu,cpuacct"

static void write_mock_file(const char *path, const char *contents) {
    run_checked("mkdir -p 'root/%s' && printf %%s '%s' >'root/%s'", path_get_directory(path).text, contents, path);
}

static void write_process(const char *cgroups, const char *mounts) {
    write_mock_file("proc/self/cgroup", cgroups);
    write_mock_file("proc/self/mountinfo", mounts);
}

static void write_v1_quota(const char *directory, const char *quota) {
    write_mock_file(path_join(directory, "cpu.cfs_quota_us").text, quota);
    write_mock_file(path_join(directory, "cpu.cfs_period_us").text, "100000\n");
}

TEST(v2_takes_the_smallest_quota_of_the_cgroup_and_its_ancestors) {
    write_process("0::/jobs/task:7\n", "24 1 8:1 / / rw - ext4 /dev/sda1 rw\n" V2_MOUNT);
    write_mock_file("sys/fs/cgroup/jobs/task:7/cpu.max", "max 100000\n");
    write_mock_file("sys/fs/cgroup/jobs/sibling/cpu.max", "10000 100000\n");
    assert_true(isinf(cgroup_read_cpu_quota("root")));
    write_mock_file("sys/fs/cgroup/jobs/task:7/cpu.max", "200000 50000\n");
    assert_near(cgroup_read_cpu_quota("root"), 4, 0);
    write_mock_file("sys/fs/cgroup/jobs/cpu.max", "250000 100000\n");
    assert_near(cgroup_read_cpu_quota("root"), 2.5, 0);
}

TEST(v2_in_a_cgroup_namespace_reads_the_mount_point) {
    write_process("0::/\n", V2_MOUNT);
    write_mock_file("sys/fs/cgroup/cpu.max", "50000 100000\n");
    assert_near(cgroup_read_cpu_quota("root"), 0.5, 0);
    write_process("0::/../outside\n", V2_MOUNT);
    assert_true(isinf(cgroup_read_cpu_quota("root")));
}

TEST(v1_uses_only_the_cpu_controller) {
    write_process("4:cpu,cpuacct:/jobs/task\n3:cpuset:/other\n0::/other\n",
                  V1_MOUNT("/") "32 24 0:28 / /sys/fs/cgroup/cpuset rw - cgroup cgroup rw,cpuset\n"
                                "33 24 0:29 / /sys/fs/cgroup/unified rw - cgroup2 cgroup2 rw\n");
    write_v1_quota(V1_DIRECTORY "/jobs/task", "-1\n");
    write_v1_quota(V1_DIRECTORY "/other", "100000\n");
    write_v1_quota("sys/fs/cgroup/cpuset/jobs", "100000\n");
    assert_true(isinf(cgroup_read_cpu_quota("root")));
    write_v1_quota(V1_DIRECTORY "/jobs", "300000\n");
    assert_near(cgroup_read_cpu_quota("root"), 3, 0);
}

TEST(v1_in_a_container_is_relative_to_the_mounted_cgroup) {
    write_process("4:cpu,cpuacct:/docker/a b/task\n", V1_MOUNT("/docker/a\\040b"));
    write_v1_quota(V1_DIRECTORY, "400000\n");
    assert_near(cgroup_read_cpu_quota("root"), 4, 0);
    write_v1_quota(V1_DIRECTORY "/task", "200000\n");
    assert_near(cgroup_read_cpu_quota("root"), 2, 0);
    write_mock_file("proc/self/cgroup", "4:cpu,cpuacct:/docker/a bc\n");
    assert_true(isinf(cgroup_read_cpu_quota("root")));
}

TEST(missing_or_malformed_files_mean_no_quota) {
    assert_true(isinf(cgroup_read_cpu_quota("root")));
    write_process("\ntruncated\n0::/\n", "\n1 2\n1 2 3 4 5 - \n1 2 3 4 5 6 - cgroup\n" V2_MOUNT);
    const char *const invalid_cases[] = {"", "100000\n", "100000 0\n", "nan 1\n"};
    for (int i = 0; i < COUNT_OF(invalid_cases); i++) {
        write_mock_file("sys/fs/cgroup/cpu.max", invalid_cases[i]);
        assert_true(isinf(cgroup_read_cpu_quota("root")));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        sandboxed_test(v2_takes_the_smallest_quota_of_the_cgroup_and_its_ancestors),
        sandboxed_test(v2_in_a_cgroup_namespace_reads_the_mount_point),
        sandboxed_test(v1_uses_only_the_cpu_controller),
        sandboxed_test(v1_in_a_container_is_relative_to_the_mounted_cgroup),
        sandboxed_test(missing_or_malformed_files_mean_no_quota),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
