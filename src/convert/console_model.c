/* A model as the console will get it. It is written and read back, so that no step of a conversion
 * can be missed. */
#include "model/model.h"

typedef struct {
    mr_arena *arena;
    mr_bytes file;
} catcher;

/* The file that was asked for comes last. */
static bool catch_file(void *user, const char *path, const void *bytes, size_t size)
{
    (void)path;
    catcher *caught = user;
    caught->file = (mr_bytes){mr_copy(caught->arena, bytes, size, 1), size};
    return caught->file.bytes != NULL;
}

static bool find_no_file(void *user, const char *path, const void **bytes, size_t *size)
{
    (void)user;
    (void)path;
    *bytes = NULL;
    *size = 0;
    return false;
}

/* The errors stay whole. The rest would come again with every picture, so it is only counted. */
static void pass_on_messages(marrow_context *context, const marrow_context *apart,
                             marrow_status status, const marrow_model *model)
{
    size_t warnings = 0;
    for (int at = 0; at < apart->message_count; at++) {
        const marrow_message *message = &apart->messages[at];
        warnings += message->severity == MARROW_WARNING ? 1 + message->repeats : 0;
        if (message->severity == MARROW_ERROR)
            mr_fail(context, status, mr_model_place(model), message->code,
                    "converted for the console, %s", message->text);
    }
    if (status != MARROW_OK && context->status == MARROW_OK)
        mr_finish(context, NULL, model->path);
    else if (status == MARROW_OK && warnings)
        mr_note(context, mr_model_place(model), "console-losses",
                "the conversion for the console has %zu warning%s; converting to a .cgfx lists "
                "what it leaves out",
                warnings, mr_plural(warnings));
}

/* A CGFX keeps only the nodes of a modelling program's cameras, but a picture may ask for one. */
static void keep_cameras(const marrow_model *from, marrow_model *to)
{
    mr_map bones = {0};
    for (int at = to->bone_count - 1; from->camera_count && at >= 0; at--)
        mr_map_put_name(to->arena, &bones, to->bones[at].name, at);
    to->camera_count = 0;
    to->cameras = NULL;
    for (int at = 0; at < from->camera_count; at++) {
        mr_file_camera camera = from->cameras[at];
        camera.name = mr_copy_string(to->arena, camera.name);
        camera.extras = (mr_extras){0};
        if (camera.bone != MR_NONE)
            camera.bone = mr_map_get_name(&bones, from->bones[camera.bone].name);
        if ((camera.bone == MR_NONE) == (from->cameras[at].bone == MR_NONE) &&
            MR_APPEND(to->arena, to->cameras, to->camera_count))
            to->cameras[to->camera_count - 1] = camera;
    }
    mr_map_release(to->arena, &bones);
}

static marrow_status write_and_read(marrow_context *apart, catcher *caught,
                                    const marrow_model *model, marrow_model **converted)
{
    marrow_pose *rest = NULL;
    marrow_context_set_hinter(apart, NULL);
    marrow_context_set_writer(apart, catch_file, caught);
    marrow_status status = marrow_pose_new(apart, model, &rest);
    if (status == MARROW_OK)
        status = marrow_convert(apart, rest, NULL, "model.cgfx");
    marrow_pose_free(rest);
    marrow_context_set_reader(apart, find_no_file, NULL, NULL);
    return status == MARROW_OK ? marrow_model_load_memory(apart, caught->file.bytes,
                                                          caught->file.size, NULL, NULL, converted)
                               : status;
}

marrow_status marrow_model_for_console(marrow_context *context, const marrow_model *model,
                                       marrow_model **converted)
{
    mr_begin(context);
    *converted = NULL;
    if (!model->conventions.has_pbr_materials && !model->script)
        return MARROW_OK;
    marrow_context *apart = mr_context_new_apart(context);
    catcher caught = {apart ? mr_arena_new(context->memory_limit) : NULL};
    marrow_status status =
        caught.arena ? write_and_read(apart, &caught, model, converted) : MARROW_NO_MEMORY;
    if (mr_finish(context, caught.arena, model->path) == MARROW_OK && apart)
        pass_on_messages(context, apart, status, model);
    mr_arena_free(caught.arena);
    marrow_context_free(apart);
    if (*converted) {
        (*converted)->path = mr_copy_string((*converted)->arena, model->path);
        keep_cameras(model, *converted);
        mr_finish(context, (*converted)->arena, model->path);
    }
    if (context->status != MARROW_OK) {
        marrow_model_free(*converted);
        *converted = NULL;
    }
    return context->status;
}
