#include "cli/export/camera_recorder.h"

#include "core/base/string_buffer.h"

static cJSON *create_camera(const view_frustum *view) {
    const char *type = view->is_orthographic ? "orthographic" : "perspective";
    cJSON *camera = cJSON_CreateObject(), *projection = cJSON_AddObjectToObject(camera, type);
    cJSON_AddStringToObject(camera, "type", type);
    if (view->is_orthographic) {
        cJSON_AddNumberToObject(projection, "xmag", view->center.x / view->focal_length);
        cJSON_AddNumberToObject(projection, "ymag", view->center.y / view->focal_length);
    } else {
        cJSON_AddNumberToObject(projection, "aspectRatio", (double)view->width / view->height);
        cJSON_AddNumberToObject(projection, "yfov", 2 * atanf(view->center.y / view->focal_length));
    }
    cJSON_AddNumberToObject(projection, "znear", view->near);
    cJSON_AddNumberToObject(projection, "zfar", view->far);
    return camera;
}

static void finish_camera(const camera_recorder *recorder, node_tree *tree, int last_frame_number) {
    tree_node *node = &tree->nodes.items[recorder->node_index];
    const char *name = node_tree_get_name(tree, recorder->node_index);
    cJSON_AddNumberToObject(node->json, "camera",
                            glb_writer_add_shared_entry(tree->glb, GLB_CAMERAS, create_camera(&recorder->view), name));
    cJSON *extras = cJSON_AddObjectToObject(node->json, "extras");
    cJSON_AddNumberToObject(extras, "first_frame", recorder->first_frame_number);
    cJSON_AddNumberToObject(extras, "last_frame", last_frame_number);
}

void camera_recorder_add_frame(camera_recorder *recorder, node_tree *tree, const view_frustum *view) {
    const int frame_number = tree->times.count;
    if (recorder->camera_count == 0 || view->is_orthographic != recorder->view.is_orthographic ||
        view->focal_length != recorder->view.focal_length) {
        string_buffer name = string_buffer_format("camera");
        if (recorder->camera_count > 0) {
            finish_camera(recorder, tree, frame_number - 1);
            string_buffer_append(&name, "_", "%d", recorder->camera_count);
        }
        *recorder = (camera_recorder){*view, node_tree_add_persistent_node(tree, NODE_NO_PARENT, name.text),
                                      recorder->camera_count + 1, frame_number};
    }
    recorder->view.near = MIN(recorder->view.near, view->near);
    recorder->view.far = MAX(recorder->view.far, view->far);
    const affine_transform pose = {view->right, view->up, glms_vec3_negate(view->forward), view->position};
    node_tree_set_pose(tree, recorder->node_index, &pose);
}

void camera_recorder_finish(const camera_recorder *recorder, node_tree *tree) {
    finish_camera(recorder, tree, tree->times.count);
    tree->nodes.items[recorder->node_index].track.spans_animation = true;
}
