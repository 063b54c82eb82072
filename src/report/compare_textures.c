/* Two models' textures and lookup tables. */
#include "image/picture.h"
#include "report/comparison.h"

enum { MOST_TEXTURES_TRIED = 64 };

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

bool mr_have_same_texels(mr_arena *arena, const mr_texture *a, const mr_texture *b)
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
                       mr_side_name(b->is_cube));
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

/* Which textures serve only as maps that the console has no place for. Formats pack those in their
 * own ways, so they are compared as their materials use them. */
static bool *find_further_maps(const mr_comparison *self, int side)
{
    const marrow_model *model = self->models[side];
    bool *found = MR_NEW(self->arena, bool, model->texture_count);
    for (mr_map_role role = MR_DRAWN_MAPS; found && role-- > 0;) {
        for (int at = 0; at < model->material_count; at++) {
            const mr_pbr *pbr = model->materials[at].pbr;
            if (pbr && pbr->maps[role].present && pbr->maps[role].mapper.texture.index != MR_NONE)
                found[pbr->maps[role].mapper.texture.index] = role >= MR_CONSOLE_MAPS;
        }
    }
    return found;
}

/* Formats that keep textures in files rename them, so those left over pair off by their texels. */
void mr_compare_textures(mr_comparison *self)
{
    const marrow_model *const *models = self->models;
    int **partners = self->texture_partners;
    const bool *const only_maps[2] = {find_further_maps(self, 0), find_further_maps(self, 1)};
    if (!only_maps[0] || !only_maps[1] ||
        !mr_pair_names(self->arena, MR_NAMES(models[0]->textures, models[0]->texture_count),
                       MR_NAMES(models[1]->textures, models[1]->texture_count), partners))
        return;
    for (int at = 0; at < models[0]->texture_count; at++) {
        const mr_texture *own = &models[0]->textures[at];
        if (partners[0][at] != MR_NONE && only_maps[0][at] && only_maps[1][partners[0][at]]) {
            partners[1][partners[0][at]] = MR_NONE;
            partners[0][at] = MR_NONE;
        }
        if (only_maps[0][at] && partners[0][at] == MR_NONE)
            continue;
        if (partners[0][at] != MR_NONE)
            compare_texture(self->result, own, &models[1]->textures[partners[0][at]]);
        for (int other = 0, tried = 0;
             partners[0][at] == MR_NONE && other < models[1]->texture_count &&
             tried < MOST_TEXTURES_TRIED;
             other++) {
            tried += partners[1][other] == MR_NONE;
            if (partners[1][other] == MR_NONE &&
                mr_have_same_texels(self->result->arena, own, &models[1]->textures[other]))
                partners[1][partners[0][at] = other] = at;
        }
    }
    for (int side = 0; side < 2; side++)
        for (int at = 0; at < models[side]->texture_count; at++)
            if (partners[side][at] == MR_NONE && !only_maps[side][at])
                mr_note_change(self->result, MR_IN_TEXTURES, "\"%s\" is only in the %s",
                               models[side]->textures[at].name, mr_side_name(side));
}

/* A CGFX holds 12 bits of each entry, and gives the very end of the input by a step of 11 bits. */
static void compare_table(marrow_difference *result, const char *set, const mr_table *a,
                          const mr_table *b)
{
    float first[MR_TABLE_ENTRIES + 1], second[MR_TABLE_ENTRIES + 1], largest = 0;
    mr_sample_table(a, first);
    mr_sample_table(b, second);
    for (int at = 0; at < MR_TABLE_ENTRIES; at++)
        largest = fmaxf(largest, fabsf(first[at] - second[at]));
    const float at_end = fabsf(first[MR_TABLE_ENTRIES] - second[MR_TABLE_ENTRIES]);
    largest = at_end > 1.0F / 0x7FF ? fmaxf(largest, at_end) : largest;
    if (a->absolute != b->absolute)
        mr_note_change(result, MR_IN_TABLES,
                       "in \"%s\", \"%s\" takes a signed input only in the %s", set, a->name,
                       mr_side_name(a->absolute));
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
                               sets[0]->name, table->name, mr_side_name(side));
            else if (side == 0)
                compare_table(result, sets[0]->name, table, &sets[1]->tables[partners[0][at]]);
        }
    }
}

void mr_compare_tables(const mr_comparison *self)
{
    marrow_difference *result = self->result;
    const marrow_model *const *models = self->models;
    int *partners[2];
    if (!mr_pair_names(result->arena, MR_NAMES(models[0]->table_sets, models[0]->table_set_count),
                       MR_NAMES(models[1]->table_sets, models[1]->table_set_count), partners))
        return;
    for (int side = 0; side < 2; side++) {
        for (int at = 0; at < models[side]->table_set_count; at++) {
            const mr_table_set *set = &models[side]->table_sets[at];
            if (partners[side][at] == MR_NONE)
                mr_note_change(result, MR_IN_TABLES, "\"%s\" is only in the %s", set->name,
                               mr_side_name(side));
            else if (side == 0)
                compare_table_set(
                    result, (const mr_table_set *[]){set, &models[1]->table_sets[partners[0][at]]});
        }
    }
}
