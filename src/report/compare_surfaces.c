/* Two models' textures, tables and materials. The console's materials are compared field by field;
 * where either came from elsewhere, only by the PBR material that both can have. */
#include "convert/fit.h"
#include "formats/cmdl/layout.h"
#include "image/picture.h"
#include "report/difference.h"

enum { MOST_TEXTURES_TRIED = 64 };

typedef struct {
    marrow_difference *result;
    const marrow_model *const *models;
    int *texture_partners[2];
    const char *material;
} comparison;

/* A count of 0 says that the sizes differ. */
static mr_pixel_gap texel_gap(mr_arena *arena, const mr_texture *a, const mr_texture *b)
{
    mr_pixel_gap gap = {0};
    if (a->width != b->width || a->height != b->height)
        return gap;
    marrow_image first = mr_image_of_texture(arena, a), second = mr_image_of_texture(arena, b);
    if (first.pixels && second.pixels)
        gap = mr_pixel_gap_of(&first, &second, 0, NULL);
    mr_release(arena, first.pixels);
    mr_release(arena, second.pixels);
    return gap;
}

static mr_pixel_gap face_gap(mr_arena *arena, const mr_texture *a, const mr_texture *b, int face)
{
    const mr_texture first = mr_face_of(a, face), second = mr_face_of(b, face);
    return texel_gap(arena, &first, &second);
}

static bool have_same_texels(mr_arena *arena, const mr_texture *a, const mr_texture *b)
{
    bool same = a->is_cube == b->is_cube;
    for (int face = 0; same && face < mr_face_count(a); face++) {
        mr_pixel_gap gap = face_gap(arena, a, b, face);
        same = gap.count && !gap.differing;
    }
    return same;
}

static void compare_texture(marrow_difference *result, const mr_texture *a, const mr_texture *b)
{
    static const char *const faces[MR_CUBE_FACES] = {"face +X of ", "face -X of ", "face +Y of ",
                                                     "face -Y of ", "face +Z of ", "face -Z of "};
    if (a->is_cube != b->is_cube)
        mr_note_change(result, MR_IN_TEXTURES, "\"%s\" is a cube only in the %s", a->name,
                       b->is_cube ? "second" : "first");
    if (a->width != b->width || a->height != b->height)
        mr_note_change(result, MR_IN_TEXTURES, "\"%s\" is %dx%d and %dx%d", a->name, a->width,
                       a->height, b->width, b->height);
    for (int face = 0; face < MR_MIN(mr_face_count(a), mr_face_count(b)); face++) {
        mr_pixel_gap gap = face_gap(result->arena, a, b, face);
        if (gap.differing)
            mr_note_change(result, MR_IN_TEXTURES,
                           "in %s\"%s\", %zu of %zu texels differ; the PSNR is %s dB",
                           a->is_cube ? faces[face] : "", a->name, gap.differing, gap.count,
                           mr_format_rounded(gap.psnr).text);
    }
    if (a->texels && b->texels && (a->format != b->format || a->level_count != b->level_count))
        mr_note_change(result, MR_IN_TEXTURES, "\"%s\" is %s with %d levels and %s with %d",
                       a->name, mr_texel_format_name(a->format), a->level_count,
                       mr_texel_format_name(b->format), b->level_count);
}

/* Formats that keep textures in files rename them, so those left over pair off by their texels. */
static void compare_textures(const comparison *self)
{
    const marrow_model *const *models = self->models;
    int *const *partners = self->texture_partners;
    for (int at = 0; at < models[0]->texture_count; at++) {
        const mr_texture *own = &models[0]->textures[at];
        if (partners[0][at] != MR_NONE)
            compare_texture(self->result, own, &models[1]->textures[partners[0][at]]);
        for (int other = 0, tried = 0;
             partners[0][at] == MR_NONE && other < models[1]->texture_count &&
             tried < MOST_TEXTURES_TRIED;
             other++) {
            tried += partners[1][other] == MR_NONE;
            if (partners[1][other] == MR_NONE &&
                have_same_texels(self->result->arena, own, &models[1]->textures[other]))
                partners[1][partners[0][at] = other] = at;
        }
    }
    for (int side = 0; side < 2; side++)
        for (int at = 0; at < models[side]->texture_count; at++)
            if (partners[side][at] == MR_NONE)
                mr_note_change(self->result, MR_IN_TEXTURES, "\"%s\" is only in the %s",
                               models[side]->textures[at].name, side ? "second" : "first");
}

/* A CGFX holds 12 bits of each entry, and no entry for the very end of the input. */
static void compare_table(marrow_difference *result, const char *set, const mr_table *a,
                          const mr_table *b)
{
    float first[MR_TABLE_ENTRIES + 1], second[MR_TABLE_ENTRIES + 1], largest = 0;
    mr_sample_table(a, first);
    mr_sample_table(b, second);
    for (int at = 0; at < MR_TABLE_ENTRIES; at++)
        largest = fmaxf(largest, fabsf(first[at] - second[at]));
    if (a->absolute != b->absolute)
        mr_note_change(result, MR_IN_TABLES,
                       "in \"%s\", \"%s\" takes a signed input only in the %s", set, a->name,
                       a->absolute ? "second" : "first");
    else if (largest > 1.0F / 0xFFF)
        mr_note_change(result, MR_IN_TABLES, "in \"%s\", the values of \"%s\" are up to %s apart",
                       set, a->name, mr_format_rounded(largest).text);
}

static void compare_table_set(marrow_difference *result, const mr_table_set *const sets[2])
{
    int *partners[2];
    if (!mr_pair_names(result->arena, MR_NAMES(sets[0]->tables, sets[0]->table_count),
                       MR_NAMES(sets[1]->tables, sets[1]->table_count), partners))
        return;
    for (int side = 0; side < 2; side++) {
        for (int at = 0; at < sets[side]->table_count; at++) {
            const mr_table *table = &sets[side]->tables[at];
            if (partners[side][at] == MR_NONE)
                mr_note_change(result, MR_IN_TABLES, "in \"%s\", \"%s\" is only in the %s",
                               sets[0]->name, table->name, side ? "second" : "first");
            else if (side == 0)
                compare_table(result, sets[0]->name, table, &sets[1]->tables[partners[0][at]]);
        }
    }
}

static void compare_table_sets(marrow_difference *result, const marrow_model *const models[2])
{
    int *partners[2];
    if (!mr_pair_names(result->arena, MR_NAMES(models[0]->table_sets, models[0]->table_set_count),
                       MR_NAMES(models[1]->table_sets, models[1]->table_set_count), partners))
        return;
    for (int side = 0; side < 2; side++) {
        for (int at = 0; at < models[side]->table_set_count; at++) {
            const mr_table_set *set = &models[side]->table_sets[at];
            if (partners[side][at] == MR_NONE)
                mr_note_change(result, MR_IN_TABLES, "\"%s\" is only in the %s", set->name,
                               side ? "second" : "first");
            else if (side == 0)
                compare_table_set(
                    result, (const mr_table_set *[]){set, &models[1]->table_sets[partners[0][at]]});
        }
    }
}

static mr_advice spell_value(const mr_field *field, const void *member)
{
    mr_advice value = {""};
    int number = field->kind == MR_FIELD_BOOL ? *(const bool *)member : 0;
    if (field->kind == MR_FIELD_INT || field->kind == MR_FIELD_WORD)
        memcpy(&number, member, sizeof number);
    const char *text = field->kind == MR_FIELD_STRING      ? *(const char *const *)member
                       : field->kind == MR_FIELD_REFERENCE ? ((const mr_reference *)member)->name
                       : field->words                      ? mr_spell(field->words, number)
                                                           : NULL;
    if (field->kind == MR_FIELD_FLOAT)
        snprintf(value.text, sizeof value.text, "%s", mr_format_float(*(const float *)member).text);
    else if (field->kind == MR_FIELD_INT)
        snprintf(value.text, sizeof value.text, "%d", number);
    else
        snprintf(value.text, sizeof value.text, "%s", text ? text : "nothing");
    return value;
}

static void compare_fields(const comparison *self, const mr_field *fields, const char *a,
                           const char *b, const char *within)
{
    for (const mr_field *field = fields; field->name; field++) {
        const char *first = a + field->offset, *second = b + field->offset;
        char path[256];
        snprintf(path, sizeof path, "%s%s%s", within, *within ? "/" : "", field->name);
        if (field->kind == MR_FIELD_ELEMENT) {
            compare_fields(self, field->fields, first, second, path);
        } else if (field->kind == MR_FIELD_LIST) {
            for (int at = 0; at < field->most; at++) {
                snprintf(path, sizeof path, "%s[%d]", field->name, at);
                compare_fields(self, field->fields, first + (size_t)at * field->stride,
                               second + (size_t)at * field->stride, path);
            }
        } else if (field->kind == MR_FIELD_FLOAT
                       ? fabsf(*(const float *)first - *(const float *)second) > 1e-6F
                       : !mr_same(spell_value(field, first).text,
                                  spell_value(field, second).text)) {
            mr_note_change(self->result, MR_IN_MATERIALS, "in \"%s\", %s is %s and %s",
                           self->material, path, spell_value(field, first).text,
                           spell_value(field, second).text);
        }
    }
}

static bool are_alike(mr_color a, mr_color b, bool with_alpha)
{
    float gap = fmaxf(fmaxf(fabsf(a.r - b.r), fabsf(a.g - b.g)),
                      fmaxf(fabsf(a.b - b.b), with_alpha ? fabsf(a.a - b.a) : 0));
    return gap < 1.01F / 255;
}

static bool show_alike(const comparison *self, marrow_model *const clones[2],
                       const mr_pbr_texture *a, const mr_pbr_texture *b)
{
    int first = a->present ? a->mapper.texture.index : MR_NONE,
        second = b->present ? b->mapper.texture.index : MR_NONE;
    if (first == MR_NONE || second == MR_NONE)
        return first == second;
    return a->mapper.wrap[0] == b->mapper.wrap[0] && a->mapper.wrap[1] == b->mapper.wrap[1] &&
           ((first < self->models[0]->texture_count &&
             self->texture_partners[0][first] == second) ||
            have_same_texels(self->result->arena, &clones[0]->textures[first],
                             &clones[1]->textures[second]));
}

static void compare_pbr_materials(const comparison *self, marrow_context *quiet,
                                  marrow_model *const clones[2], const int materials[2])
{
    mr_pbr a = mr_nearest_pbr(quiet, clones[0], materials[0], false, false),
           b = mr_nearest_pbr(quiet, clones[1], materials[1], false, false);
    const struct {
        bool agrees;
        const char *name;
    } traits[] = {
        {are_alike(a.base, b.base, a.alpha_mode != MR_ALPHA_OPAQUE), "base colour"},
        {are_alike(a.emission, b.emission, false), "emission"},
        {a.unlit == b.unlit, "lighting"},
        {a.two_sided == b.two_sided, "number of sides"},
        {a.alpha_mode == b.alpha_mode &&
             (a.alpha_mode != MR_ALPHA_MASK || fabsf(a.cutoff - b.cutoff) < 0.005F),
         "transparency"},
        {show_alike(self, clones, &a.maps[MR_BASE_MAP], &b.maps[MR_BASE_MAP]), "base texture"},
        {show_alike(self, clones, &a.maps[MR_NORMAL_MAP], &b.maps[MR_NORMAL_MAP]), "normal map"},
        {show_alike(self, clones, &a.maps[MR_EMISSION_MAP], &b.maps[MR_EMISSION_MAP]),
         "emission texture"},
    };
    for (int at = 0; at < MR_COUNT(traits); at++)
        if (!traits[at].agrees)
            mr_note_change(self->result, MR_IN_MATERIALS, "\"%s\" has another %s", self->material,
                           traits[at].name);
}

static void compare_materials(marrow_context *context, comparison *self, int *const partners[2])
{
    const marrow_model *const *models = self->models;
    /* Finding a PBR material may bake a texture, and says what a conversion would lose. */
    marrow_context *quiet = marrow_context_new();
    marrow_model *const clones[2] = {mr_model_clone(context, models[0]),
                                     mr_model_clone(context, models[1])};
    bool ready = quiet && clones[0] && clones[1];
    for (int at = 0; ready && at < models[0]->material_count; at++) {
        int partner = partners[0][at];
        self->material = models[0]->materials[at].name;
        if (partner != MR_NONE &&
            (models[0]->conventions.has_pbr_materials || models[1]->conventions.has_pbr_materials))
            compare_pbr_materials(self, quiet, clones, (const int[]){at, partner});
        else if (partner != MR_NONE)
            compare_fields(self, mr_material_fields, (const char *)&models[0]->materials[at],
                           (const char *)&models[1]->materials[partner], "");
    }
    for (int side = 0; side < 2; side++) {
        mr_pass_on_failure(ready ? clones[side]->arena : NULL, self->result->arena);
        marrow_model_free(clones[side]);
    }
    marrow_context_free(quiet);
}

void mr_compare_surfaces(marrow_context *context, marrow_difference *self,
                         const marrow_model *const models[2])
{
    comparison state = {self, models};
    int *partners[2];
    if (!mr_pair_names(self->arena, MR_NAMES(models[0]->textures, models[0]->texture_count),
                       MR_NAMES(models[1]->textures, models[1]->texture_count),
                       state.texture_partners) ||
        !mr_pair_names(self->arena, MR_NAMES(models[0]->materials, models[0]->material_count),
                       MR_NAMES(models[1]->materials, models[1]->material_count), partners))
        return;
    compare_textures(&state);
    if (!models[0]->conventions.has_pbr_materials && !models[1]->conventions.has_pbr_materials)
        compare_table_sets(self, models);
    for (int side = 0; side < 2; side++)
        for (int at = 0; at < models[side]->material_count; at++)
            if (partners[side][at] == MR_NONE)
                mr_note_change(self, MR_IN_MATERIALS, "\"%s\" is only in the %s",
                               models[side]->materials[at].name, side ? "second" : "first");
    compare_materials(context, &state, partners);
}
