#include "report/card.h"

#include <stdlib.h>

#include "pose/pose.h"
#include "report/html.h"

/* The rest of a longer list is folded away. */
enum { NAMES_IN_SIGHT = 4 };

typedef struct {
    const char *label;
    int count;
    const char *(*name_at)(const marrow_model *model, int index);
} name_list;

static const char *model_name(const marrow_model *model, int index)
{
    return model->submodels[index].name;
}

static const char *clip_name(const marrow_model *model, int index)
{
    return model->clips[index].name;
}

static const char *texture_name(const marrow_model *model, int index)
{
    return model->textures[index].name;
}

static void print_names(FILE *stream, const marrow_model *model, name_list list, int first, int end)
{
    if (first >= end)
        return;
    fprintf(stream, "<dt>%s%s</dt><dd>", list.label, mr_plural((size_t)list.count));
    for (int at = first; at < end; at++) {
        const char *name = list.name_at(model, at);
        fputs(at > first ? ", " : "", stream);
        if (name && *name)
            mr_print_xml(stream, name, false);
        else
            fprintf(stream, "#%d", at);
    }
    fputs("</dd>", stream);
}

/* These are the sums of what the model's tree gives. */
static void print_counts(FILE *stream, const marrow_model *model)
{
    size_t vertices = 0, triangles = 0;
    for (const mr_shape *shape = model->shapes; shape < model->shapes + model->shape_count;
         shape++) {
        vertices += (size_t)shape->vertices->count;
        for (int set = 0; set < shape->set_count; set++)
            triangles += mr_count_triangles(&shape->sets[set]);
    }
    const struct {
        size_t count;
        const char *one, *many;
    } counts[] = {{triangles, "triangle", "triangles"},
                  {vertices, "vertex", "vertices"},
                  {(size_t)model->bone_count, "bone", "bones"},
                  {(size_t)model->material_count, "material", "materials"},
                  {(size_t)model->texture_count, "texture", "textures"},
                  {(size_t)model->clip_count, "clip", "clips"}};
    fputs("<p>", stream);
    for (int at = 0; at < MR_COUNT(counts); at++)
        if (at == 0 || counts[at].count)
            fprintf(stream, "%s%zu\xC2\xA0%s", at ? ", " : "", counts[at].count,
                    counts[at].count == 1 ? counts[at].one : counts[at].many);
    fputs("</p>", stream);
}

static void print_facts(FILE *stream, const marrow_pose *pose)
{
    const marrow_model *model = pose->model;
    const name_list lists[] = {{"Model", model->submodel_count, model_name},
                               {"Clip", pose->source->clip_count, clip_name},
                               {"Texture", model->texture_count, texture_name}};
    const marrow_model *const owners[] = {model, pose->source, model};
    int folded = 0;
    print_counts(stream, model);
    fputs("<dl>", stream);
    for (int at = 0; at < MR_COUNT(lists); at++) {
        print_names(stream, owners[at], lists[at], 0, MR_MIN(lists[at].count, NAMES_IN_SIGHT));
        folded += MR_MAX(lists[at].count - NAMES_IN_SIGHT, 0);
    }
    fputs("</dl>", stream);
    if (!folded)
        return;
    fprintf(stream, "<details><summary>%d more name%s</summary><dl>", folded,
            mr_plural((size_t)folded));
    for (int at = 0; at < MR_COUNT(lists); at++)
        print_names(stream, owners[at], lists[at], NAMES_IN_SIGHT, lists[at].count);
    fputs("</dl></details>", stream);
}

marrow_status marrow_card_new(marrow_context *context, const marrow_pose *pose,
                              const marrow_image *picture, marrow_card **card)
{
    mr_begin(context);
    *card = NULL;
    marrow_card *self = calloc(1, sizeof *self);
    if (!self)
        return mr_finish(context, NULL, pose->source->path);
    self->width = picture->width;
    if (os_open_buffer(&self->picture))
        mr_print_thumbnail(context, self->picture.stream, picture);
    bool is_whole = os_close_buffer(&self->picture);
    if (os_open_buffer(&self->facts))
        print_facts(self->facts.stream, pose);
    is_whole &= os_close_buffer(&self->facts);
    if (!is_whole && context->status == MARROW_OK)
        mr_finish(context, NULL, pose->source->path);
    if (context->status == MARROW_OK)
        *card = self;
    else
        marrow_card_free(self);
    return context->status;
}

void marrow_card_free(marrow_card *card)
{
    if (!card)
        return;
    free(card->picture.bytes);
    free(card->facts.bytes);
    free(card);
}
