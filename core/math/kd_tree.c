/* Incremental median-split construction of a k-d tree, and range queries over a spherical shell. */
#include "core/math/kd_tree.h"

#include "core/base/memory.h"

static constexpr int BUCKET_COUNT = 32;
static constexpr int BUILD_WORK = 40;
static constexpr int VISIT_WORK = 16;
static constexpr int SITE_WORK = 5;

kd_tree kd_tree_create(int count) {
    const int node_count = bvh_compute_node_count(count);
    const kd_tree tree = {.sites = MEM_NEW(kd_tree_site, count),
                          .nodes = MEM_NEW(bvh_node, node_count),
                          .count = count,
                          .node_count = node_count,
                          .neighbors = MEM_NEW(kd_tree_neighbor, count),
                          .unsorted_neighbors = MEM_NEW(kd_tree_neighbor, count)};
    tree.nodes[0].count = count;
    return tree;
}

void kd_tree_free(kd_tree *tree) {
    mem_free(tree->sites);
    mem_free(tree->nodes);
    mem_free(tree->neighbors);
    mem_free(tree->unsorted_neighbors);
}

/* Moves the `lower_count` sites with the smallest coordinates along `axis` to the front (Hoare's quickselect). */
static void partition_sites(kd_tree_site *sites, int count, int lower_count, vec3d axis) {
    for (int low = 0, high = count - 1; low < high;) {
        const double pivot = vec3d_dot(sites[lower_count].position, axis);
        int i = low, j = high;
        while (i <= j) {
            while (vec3d_dot(sites[i].position, axis) < pivot) i++;
            while (vec3d_dot(sites[j].position, axis) > pivot) j--;
            if (i > j) break;
            const kd_tree_site swapped = sites[i];
            sites[i] = sites[j];
            sites[j] = swapped;
            i++;
            j--;
        }
        if (j < lower_count) low = i;
        if (lower_count < i) high = j;
    }
}

void kd_tree_build_node(kd_tree *tree) {
    const int index = tree->built_node_count++;
    bvh_node *node = &tree->nodes[index];
    kd_tree_site *sites = &tree->sites[node->first];
    node->bounds = AABB3D_EMPTY;
    for (int i = 0; i < node->count; i++) aabb3d_include_point(&node->bounds, sites[i].position);
    tree->work += BUILD_WORK * node->count;
    if (index >= kd_tree_get_first_leaf(tree)) return;
    const vec3d size = aabb3d_get_size(node->bounds);
    const bool splits_x = size.x >= MAX(size.y, size.z), splits_y = !splits_x && size.y >= size.z;
    const int lower_count = node->count / 2;
    partition_sites(sites, node->count, lower_count, (vec3d){splits_x, splits_y, !splits_x && !splits_y});
    tree->nodes[2 * index + 1] = (bvh_node){.first = node->first, .count = lower_count};
    tree->nodes[2 * index + 2] = (bvh_node){.first = node->first + lower_count, .count = node->count - lower_count};
}

/* A counting sort into buckets of squared distance. The order within a bucket is arbitrary. */
static void sort_neighbors_by_bucket(kd_tree *tree, int count, double max_squared_distance) {
    const double scale = (BUCKET_COUNT - 1) / max_squared_distance;
    int starts[BUCKET_COUNT + 1] = {};
    for (int i = 0; i < count; i++) starts[(int)(tree->unsorted_neighbors[i].squared_distance * scale) + 1]++;
    for (int i = 1; i < BUCKET_COUNT; i++) starts[i] += starts[i - 1];
    for (int i = 0; i < count; i++) {
        const int bucket = (int)(tree->unsorted_neighbors[i].squared_distance * scale);
        tree->neighbors[starts[bucket]] = tree->unsorted_neighbors[i];
        starts[bucket]++;
    }
}

int kd_tree_find_neighbors(kd_tree *tree, vec3d center, double min_squared_distance, double max_squared_distance,
                           kd_tree_box_filter *filter, void *context) {
    int stack[BVH_MAX_DEPTH] = {}, depth = 1, count = 0, work = 0;
    while (depth > 0) {
        const int index = stack[--depth];
        const bvh_node *node = &tree->nodes[index];
        work += VISIT_WORK;
        if (filter &&
            !filter(context, &(aabb3d){vec3d_sub(node->bounds.min, center), vec3d_sub(node->bounds.max, center)}))
            continue;
        if (index < kd_tree_get_first_leaf(tree)) {
            for (int child = 2 * index + 1; child <= 2 * index + 2; child++) {
                stack[depth] = child;
                depth += aabb3d_compute_squared_distance(&tree->nodes[child].bounds, center) <= max_squared_distance;
            }
            continue;
        }
        for (int site = node->first, end = site + node->count; site < end; site++) {
            const double squared_distance = vec3d_length_squared(vec3d_sub(tree->sites[site].position, center));
            tree->unsorted_neighbors[count] = (kd_tree_neighbor){site, squared_distance};
            count += (squared_distance > min_squared_distance) & (squared_distance <= max_squared_distance);
        }
        work += SITE_WORK * node->count;
    }
    sort_neighbors_by_bucket(tree, count, max_squared_distance);
    tree->work += work + 2 * SITE_WORK * count;
    return count;
}
