/* Two textures are the same if they come from one file, and have the same name and pixels. Which
 * input of a batch writes one must not depend on which thread comes first, so all are read
 * beforehand. */
#include "convert/texture_folder.h"

#include <md5.h>

#include "formats/load.h"
#include "image/picture.h"

typedef struct {
    uint8_t bytes[MD5_DIGEST_LENGTH];
} digest;

/* A member of an archive goes by its path. */
static os_identity identity_of(const char *path)
{
    const os_facts facts = os_look(path);
    return facts.kind != OS_NOTHING ? facts.identity
                                    : (os_identity){0, mr_digest(0, path, strlen(path))};
}

/* One for each of the model's textures; NULL if memory is short. */
static digest *digest_textures(const marrow_model *model, bool is_batch)
{
    digest *digests = MR_NEW(model->arena, digest, model->texture_count);
    const os_identity own = is_batch ? identity_of(model->path) : (os_identity){0};
    for (int at = 0; digests && at < model->texture_count; at++) {
        const mr_texture *texture = &model->textures[at];
        const marrow_image image = mr_image_of_texture(model->arena, texture);
        if (!image.pixels)
            return NULL;
        MD5_CTX state;
        MD5Init(&state);
        MD5Update(&state, (const uint8_t *)(texture->found_in.number ? &texture->found_in : &own),
                  sizeof own);
        MD5Update(&state, (const uint8_t *)texture->name, strlen(texture->name) + 1);
        MD5Update(&state, (const uint8_t *)&image.width, sizeof image.width);
        MD5Update(&state, (const uint8_t *)image.pixels,
                  mr_pixel_count(&image) * sizeof *image.pixels);
        MD5Final(digests[at].bytes, &state);
        mr_release(model->arena, image.pixels);
    }
    return digests;
}

/* An owner is an input's place in the batch. Files of textures alone rank after all the models. */
static void claim(mr_ledger *ledger, const digest *texture, int index, bool is_model)
{
    mr_map *owners = &ledger->expected.texture_owners;
    const int rank = is_model ? index : ledger->expected.count + index,
              earlier = mr_map_get(owners, texture, sizeof *texture);
    const digest *key = earlier == MR_NONE || rank < earlier
                            ? mr_copy(ledger->arena, texture, 1, sizeof *texture)
                            : NULL;
    if (key)
        mr_map_put(ledger->arena, owners, key, sizeof *key, rank);
}

/* The ledger is locked, except while the file is read. One that cannot be read owns nothing. */
static void survey_next(const marrow_context *context)
{
    mr_ledger *ledger = context->ledger;
    const int index = ledger->expected.texture_surveys_begun++;
    const char *path = ledger->expected.paths[index];
    os_unlock(&ledger->lock);
    marrow_context *quiet = marrow_context_new_sibling(context);
    marrow_model *model = quiet ? mr_load_model(quiet, path, NULL) : NULL;
    const digest *digests = model ? digest_textures(model, true) : NULL;
    os_lock(&ledger->lock);
    for (int at = 0; digests && at < model->texture_count; at++)
        claim(ledger, &digests[at], index, model->submodel_count > 0);
    ledger->expected.texture_surveys_ended++;
    marrow_model_free(model);
    marrow_context_free(quiet);
}

/* The path of another input that writes the texture, or NULL. Every thread that asks takes a share
 * of the reading. */
static const char *other_owner(const mr_export *job, const digest *texture)
{
    mr_ledger *ledger = job->context->ledger;
    mr_expected_inputs *expected = &ledger->expected;
    os_lock(&ledger->lock);
    while (expected->texture_surveys_begun < expected->count)
        survey_next(job->context);
    os_wake_all(&expected->survey_ended);
    while (expected->texture_surveys_ended < expected->texture_surveys_begun)
        os_wait(&expected->survey_ended, &ledger->lock);
    const int rank = mr_map_get(&expected->texture_owners, texture, sizeof *texture);
    const char *owner = rank == MR_NONE ? NULL : expected->paths[rank % expected->count];
    os_unlock(&ledger->lock);
    /* The input may be an archive that stands for the model. */
    const char *path = job->model->path;
    const bool is_own = owner && mr_starts_with(path, owner) && strchr("/", path[strlen(owner)]);
    return is_own ? NULL : owner;
}

void mr_save_texture_folder(mr_export *job)
{
    const marrow_model *model = job->model;
    mr_place place = mr_model_place(model);
    static const char *const has_none = "a folder is for a file's textures, and it has none; for "
                                        "the model, name a file such as \"folder/{name}.glb\"";
    if (model->texture_count == 0 && job->names_after_output)
        mr_warn(job->context, place, "no-textures", "%s", has_none);
    else if (model->texture_count == 0)
        mr_fail(job->context, MARROW_BAD_ARGUMENT, place, "bad-output", "%s", has_none);
    const digest *digests = digest_textures(model, job->names_after_output);
    mr_map seen = {0};
    bool has_written = false;
    for (int at = 0; digests && at < model->texture_count; at++) {
        const mr_texture *texture = &model->textures[at];
        if (mr_map_get(&seen, &digests[at], sizeof *digests) != MR_NONE)
            continue;
        mr_map_put(job->arena, &seen, &digests[at], sizeof *digests, at);
        const char *owner = job->names_after_output ? other_owner(job, &digests[at]) : NULL;
        if (owner)
            mr_note(job->context, place, "shared-texture",
                    "texture \"%.200s\" is written once, with those of %s", texture->name, owner);
        else
            mr_write_picture_beside(job, mr_name_side_file(&job->files, texture->name, ".png"),
                                    texture, false);
        has_written |= !owner;
    }
    if (has_written)
        mr_note(
            job->context, place, "textures-only",
            "a folder gets only the textures: the largest level of each, and a cube's first face");
}
