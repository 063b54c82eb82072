/* The comparison of two files, and its text and JSON; schemas/diff.schema.json describes that. */
#include "report/difference.h"

#include <stdarg.h>

#include "base/json.h"
#include "image/picture.h"
#include "io/output.h"
#include "os/locale.h"

enum { KEPT_OF_ONE_ASPECT = 20 };

static const char *const aspect_names[MR_ASPECTS] = {
    "bones",  "hierarchy", "geometry", "materials", "textures", "tables", "clips",
    "pixels", "lights",    "cameras",  "slots",     "sound",    "titles", "settings"};
static const char *const kind_names[] = {"models", "pictures", "sounds", "icons"};

marrow_difference *mr_difference_new(const marrow_context *context, const char *first,
                                     const char *second, double tolerance)
{
    mr_arena *arena = mr_arena_new(MR_MAX(context->memory_limit, 1 << 16));
    marrow_difference *self = arena ? MR_NEW(arena, marrow_difference, 1) : NULL;
    if (self)
        *self = (marrow_difference){
            arena, {mr_copy_string(arena, first), mr_copy_string(arena, second)}, tolerance};
    if (self && self->paths[0] && self->paths[1])
        return self;
    mr_arena_free(arena);
    return NULL;
}

void marrow_difference_free(marrow_difference *difference)
{
    if (difference)
        mr_arena_free(difference->arena);
}

void mr_note_change(marrow_difference *self, mr_aspect aspect, const char *format, ...)
{
    aspect = self->moment ? MR_IN_CLIPS : aspect;
    if (self->counts[aspect]++ >= KEPT_OF_ONE_ASPECT)
        return;
    char raw[1024], shown[1024];
    va_list arguments;
    va_start(arguments, format);
    size_t start = (size_t)snprintf(raw, sizeof raw, "%.500s", self->moment ? self->moment : "");
    os_vsnprintf(raw + start, sizeof raw - start, format, arguments);
    va_end(arguments);
    const char *text = mr_copy_string(self->arena, mr_printable(shown, sizeof shown, raw));
    if (text && MR_APPEND(self->arena, self->changes, self->change_count))
        self->changes[self->change_count - 1] = (struct mr_change){aspect, text};
}

mr_number_text mr_format_rounded(double value)
{
    if (!(fabs(value) < 1e38))
        return (mr_number_text){"infinite"};
    double step = fabs(value) > 1e-38 ? pow(10, floor(log10(fabs(value))) - 2) : 1;
    return mr_format_float((float)(round(value / step) * step));
}

bool marrow_differs(const marrow_difference *difference)
{
    return difference->change_count > 0;
}

const marrow_image *marrow_difference_picture(const marrow_difference *difference)
{
    return difference->map.pixels ? &difference->map : NULL;
}

static bool is_picture(const marrow_model *model)
{
    return model->texture_count == (model->icon ? MR_ICON_PICTURES : 1) &&
           model->submodel_count == 0 && model->material_count == 0;
}

static bool is_more_than_pixels(const marrow_model *picture)
{
    return picture->textures->is_cube || picture->table_set_count;
}

/* A banner's sound may stand beside a sound, and an icon's large picture beside a picture. It
 * reports two that have nothing to compare. */
static mr_compared choose_kind(marrow_context *context, const marrow_model *a,
                               const marrow_model *b)
{
    if (a->icon && b->icon)
        return MR_OF_ICONS;
    if (mr_is_only_sound(a) || mr_is_only_sound(b)) {
        if (!a->sound || !b->sound)
            mr_fail(context, MARROW_BAD_ARGUMENT, mr_model_place(mr_is_only_sound(a) ? a : b),
                    "not-comparable",
                    "this is a sound and the other file has none; give two of one kind");
        return MR_OF_SOUNDS;
    }
    if (is_picture(a) != is_picture(b))
        mr_fail(context, MARROW_BAD_ARGUMENT, mr_model_place(is_picture(a) ? a : b),
                "not-comparable",
                "this is a picture and the other file is not; render the model first");
    return is_picture(a) && is_picture(b) && !is_more_than_pixels(a) && !is_more_than_pixels(b)
               ? MR_OF_PICTURES
               : MR_OF_MODELS;
}

static void compare(marrow_context *context, marrow_difference *self,
                    const marrow_pose *const poses[2])
{
    const marrow_model *a = poses[0]->model, *b = poses[1]->model;
    switch (self->kind) {
    case MR_OF_MODELS:
        mr_compare_models(context, self, poses);
        if (a->banner && b->banner)
            mr_compare_banners(self, a, b);
        break;
    case MR_OF_PICTURES:
        for (int side = 0; side < 2; side++)
            self->pictures[side] = mr_image_of_texture(self->arena, poses[side]->model->textures);
        mr_compare_pictures(self);
        break;
    case MR_OF_SOUNDS:
        mr_compare_sounds(self, a->sound, b->sound, self->tolerance);
        break;
    case MR_OF_ICONS:
        mr_compare_icons(self, a, b);
    }
}

marrow_status marrow_compare(marrow_context *context, const marrow_pose *first,
                             const marrow_pose *second, double tolerance,
                             marrow_difference **difference)
{
    mr_begin(context);
    *difference = NULL;
    mr_compared kind = choose_kind(context, first->model, second->model);
    if (context->status != MARROW_OK)
        return context->status;
    marrow_difference *self = mr_difference_new(context, first->model->path, second->model->path,
                                                tolerance >= 0         ? tolerance
                                                : kind == MR_OF_MODELS ? 1e-4
                                                                       : 0);
    if (self) {
        self->kind = kind;
        compare(context, self, (const marrow_pose *const[]){first, second});
    }
    if (mr_finish(context, self ? self->arena : NULL, first->model->path) == MARROW_OK)
        *difference = self;
    else
        marrow_difference_free(self);
    return context->status;
}

static void print_text(FILE *stream, const marrow_difference *self)
{
    for (mr_aspect aspect = 0; aspect < MR_ASPECTS; aspect++) {
        for (int at = 0; at < self->change_count; at++)
            if (self->changes[at].aspect == aspect)
                fprintf(stream, "%s: %s\n", aspect_names[aspect], self->changes[at].text);
        if (self->counts[aspect] > KEPT_OF_ONE_ASPECT)
            fprintf(stream, "%s: and %zu more\n", aspect_names[aspect],
                    self->counts[aspect] - KEPT_OF_ONE_ASPECT);
    }
    fprintf(stream, "The %s %s", kind_names[self->kind],
            marrow_differs(self) ? "differ" : "are the same");
    if (self->kind == MR_OF_MODELS && isfinite(self->distance))
        fprintf(stream, "; the largest distance between posed vertices is %s",
                mr_format_rounded(self->distance).text);
    else if (self->kind == MR_OF_PICTURES && !marrow_differs(self) && self->gap.largest)
        fprintf(stream, " within the tolerance; the PSNR is %s dB",
                mr_format_rounded(self->gap.psnr).text);
    fputs(".\n", stream);
}

static json_t *describe(const marrow_difference *self)
{
    json_t *changes = json_array(), *counts = json_object();
    for (int at = 0; at < self->change_count; at++)
        mr_json_append(&changes,
                       json_pack("{ssso}", "aspect", aspect_names[self->changes[at].aspect],
                                 "message", mr_json_text(self->changes[at].text)));
    for (mr_aspect aspect = 0; aspect < MR_ASPECTS; aspect++)
        mr_json_set(&counts, aspect_names[aspect], json_integer((json_int_t)self->counts[aspect]));
    json_t *root = json_pack(
        "{sssbs[oo]sososo}", "kind", kind_names[self->kind], "same", !marrow_differs(self), "paths",
        mr_json_text(self->paths[0]), mr_json_text(self->paths[1]), "tolerance",
        mr_json_float((float)self->tolerance), "differences", changes, "counts", counts);
    if (self->map.pixels) {
        mr_json_set(&root, "pixels", json_integer((json_int_t)self->gap.count));
        mr_json_set(&root, "differing_pixels", json_integer((json_int_t)self->gap.differing));
        mr_json_set(&root, "largest_difference", json_integer(self->gap.largest));
        mr_json_set(&root, "psnr", mr_json_float((float)self->gap.psnr));
    } else if (self->kind == MR_OF_MODELS) {
        mr_json_set(&root, "distance", mr_json_float((float)self->distance));
        mr_json_set(&root, "diagonal", mr_json_float((float)self->diagonal));
    }
    return root;
}

marrow_status marrow_difference_save(marrow_context *context, const marrow_difference *difference,
                                     marrow_report_format format, const char *path)
{
    mr_begin(context);
    if (format != MARROW_REPORT_TEXT && format != MARROW_REPORT_JSON)
        return mr_fail(context, MARROW_BAD_ARGUMENT, MR_NOWHERE, "bad-value",
                       "a difference has no such format; choose text or JSON");
    bool is_json = format == MARROW_REPORT_JSON;
    mr_arena *arena = is_json ? mr_arena_new(mr_arena_limit(difference->arena)) : NULL;
    json_t *root = arena ? describe(difference) : NULL;
    const char *text = root ? mr_json_dump(arena, root, MR_JSON_STYLE | JSON_INDENT(1)) : NULL;
    json_decref(root);
    mr_output output;
    if (is_json && !text) {
        mr_finish(context, root ? arena : NULL, path);
    } else if (mr_output_open(&output, context, path)) {
        if (text)
            fprintf(output.stream, "%s\n", text);
        else
            print_text(output.stream, difference);
        mr_output_commit(&output);
    }
    mr_arena_free(arena);
    return context->status;
}
