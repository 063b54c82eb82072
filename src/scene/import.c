/* Model files and pictures within a scene. A file's bones become ordinary joints. */
#include "base/path.h"
#include "base/text.h"
#include "image/picture.h"
#include "io/find.h"
#include "scene/scene.h"

static const mr_file *read_off_the_clock(marrow_scene *scene, const char *name, const char *path)
{
    if (scene->host)
        scene->run_clock(scene->host, false);
    const mr_file *file = mr_read_into_library(scene->context, scene->library, name, path);
    if (scene->host)
        scene->run_clock(scene->host, true);
    return file;
}

static const mr_file *file_named(marrow_scene *scene, const char *name)
{
    const mr_file *file = mr_known_file(scene->library, name);
    if (file || !mr_scene_is_sound(scene))
        return file;
    const char *path = mr_find_named_file(scene->context, scene->arena, scene->path, name, "");
    if (!path)
        mr_scene_fail(
            scene, mr_scene_place(scene), "missing-file",
            "there is no \"%s\" under the scene's folder; put it there, or add a search folder",
            name);
    else if (mr_same_ignoring_case(mr_path_extension(path), ".lua"))
        mr_scene_fail(scene, mr_scene_place(scene), "scene-value",
                      "\"%s\" is a script, not a model or a picture; use require for a module",
                      name);
    else
        file = read_off_the_clock(scene, name, path);
    if (!file)
        mr_scene_fail(scene, mr_scene_place(scene), "bad-import",
                      "\"%s\" cannot be used; mend what is said of it above", name);
    return file;
}

int mr_scene_picture(marrow_scene *scene, const char *path)
{
    const mr_file *file = file_named(scene, path);
    return file && mr_require(scene,
                              file->model->submodel_count == 0 && file->model->texture_count > 0,
                              "that file is no picture; give a .ctex, or a " MR_PICTURE_KINDS)
               ? file->number
               : 0;
}

static void take_pose(mr_import *import, double seconds)
{
    marrow_pose *pose = import->file->pose;
    mr_pose_at(pose, import->clip, seconds);
    for (int bone = 0; bone < pose->model->bone_count; bone++) {
        const mr_local *local = &pose->locals[bone];
        mr_joint *joint = &import->joints[bone]->joint;
        for (int axis = 0; axis < 3; axis++)
            joint->position[axis] = local->translate.raw[axis];
        joint->basis = local->rotation;
        joint->scale = local->scale;
        mr_note_joint_moved(import->joints[bone]);
    }
    memcpy(import->weights, pose->weights, (size_t)pose->model->weight_count * sizeof(float));
}

marrow_group *marrow_group_import(marrow_scene *scene, const char *path)
{
    const mr_file *file = file_named(scene, path);
    if (!file || !mr_require(scene, file->pose != NULL,
                             "that file holds no model; draw a picture with image"))
        return NULL;
    const marrow_model *model = file->model;
    mr_import *import =
        mr_copy(scene->arena,
                &(mr_import){file, marrow_group_new(scene, mr_path_stem(scene->arena, path)),
                             MR_NEW(scene->arena, marrow_group *, model->bone_count),
                             MR_NEW(scene->arena, float, model->weight_count), MR_NONE},
                1, sizeof *import);
    if (!MR_APPEND(scene->arena, scene->imports, scene->import_count) || !mr_scene_is_sound(scene))
        return NULL;
    scene->imports[scene->import_count - 1] = import->root->import = import;
    import->root->bone = MR_NONE;
    for (int at = 0; at < model->bone_count; at++) {
        int bone = model->bone_order[at], parent = model->bones[bone].parent;
        marrow_group *joint =
            marrow_group_joint(parent == MR_NONE ? import->root : import->joints[parent],
                               model->bones[bone].name, (const double[3]){0});
        if (!joint)
            return NULL;
        joint->import = import;
        joint->bone = bone;
        import->joints[bone] = joint;
    }
    take_pose(import, 0);
    return import->root;
}

void marrow_group_play(marrow_group *group, const char *clip, bool loops)
{
    if (!group ||
        !mr_require(group->scene, group->import != NULL,
                    "only an imported model has clips; import one") ||
        !group->import)
        return;
    marrow_scene *scene = group->scene;
    mr_import *import = group->import;
    const marrow_model *model = import->file->model;
    mr_suggestion nearest = {.word = clip};
    import->clip = mr_clip_named(model, clip, &nearest);
    if (import->clip == MR_NONE) {
        mr_scene_fail(scene, mr_scene_place(scene), "no-such-clip", "%s has no clip \"%s\"; %s",
                      mr_path_name(model->path), clip ? clip : "0",
                      mr_advise(&nearest, "the model's tree lists its clips").text);
        return;
    }
    import->started = scene->now;
    import->loops = loops;
    scene->busy_until = fmax(scene->busy_until, scene->now + model->clips[import->clip].seconds);
    take_pose(import, 0);
}

void mr_play_imports(marrow_scene *scene)
{
    for (int at = 0; at < scene->import_count; at++) {
        mr_import *import = scene->imports[at];
        if (import->clip == MR_NONE)
            continue;
        double length = import->file->model->clips[import->clip].seconds,
               seconds = scene->now - import->started;
        take_pose(import, import->loops && length > 0 ? fmod(seconds, length) : seconds);
    }
}
