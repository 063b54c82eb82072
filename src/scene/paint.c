/* Pens, and the materials of imported files, as materials of the flattened model. */
#include "model/pbr.h"
#include "scene/layout.h"

static void move_texture(const marrow_model *model, mr_reference *texture, int first)
{
    if (texture->index != MR_NONE)
        *texture = (mr_reference){model->textures[first + texture->index].name,
                                  .index = first + texture->index};
}

static void import_material(mr_layout *layout, const mr_material *source, int first_texture,
                            int first_set)
{
    marrow_model *model = layout->model;
    mr_material *material = mr_add_material(model, "");
    if (!material)
        return;
    *material = *source;
    material->name = mr_unique_name(&layout->material_names, source->name);
    material->light_set = 0;
    material->extras.location = MR_UNLOCATED;
    for (int unit = 0; unit < material->mapper_count; unit++)
        move_texture(model, &material->mappers[unit].texture, first_texture);
    for (int slot = 0; slot < MR_LOOKUP_COUNT; slot++)
        if (material->lighting.lookups[slot].set.index != MR_NONE)
            material->lighting.lookups[slot].set.index += first_set;
    mr_pbr *pbr = source->pbr ? mr_copy(model->arena, source->pbr, 1, sizeof *pbr) : NULL;
    material->pbr = pbr;
    for (int at = 0; pbr && at < MR_DRAWN_MAPS; at++) {
        mr_pbr_texture *use = &pbr->maps[at];
        if (use->present)
            move_texture(model, &use->mapper.texture, first_texture);
    }
}

static bool add_texture(mr_layout *layout, const mr_texture *texture)
{
    marrow_model *model = layout->model;
    mr_texture *added =
        texture ? MR_APPEND(model->arena, model->textures, model->texture_count) : NULL;
    if (!added)
        return mr_arena_state(model->arena) == MR_MEMORY_FINE &&
               mr_arena_fail(model->arena, MR_MEMORY_EXHAUSTED);
    *added = *texture;
    added->name = mr_unique_name(&layout->texture_names, texture->name);
    return true;
}

const mr_file_use *mr_use_file(mr_layout *layout, const mr_file *file)
{
    marrow_model *model = layout->model;
    const marrow_model *source = file->model;
    while (layout->file_count < file->number)
        if (!MR_APPEND(model->arena, layout->files, layout->file_count))
            return NULL;
    mr_file_use *use = &layout->files[file->number - 1];
    if (use->first_texture)
        return use;
    *use = (mr_file_use){model->texture_count + 1, model->material_count + 1};
    int first_set = model->table_set_count;
    for (int at = 0; at < source->texture_count; at++)
        if (!add_texture(layout, &source->textures[at]))
            return NULL;
    for (int at = 0; at < source->table_set_count; at++)
        if (MR_APPEND(model->arena, model->table_sets, model->table_set_count))
            model->table_sets[model->table_set_count - 1] = source->table_sets[at];
    for (int at = 0; source->submodel_count && at < source->material_count;
         at++, layout->imported_materials++)
        import_material(layout, &source->materials[at], use->first_texture - 1, first_set);
    return mr_arena_state(model->arena) == MR_MEMORY_FINE ? use : NULL;
}

static mr_coordinator projected_by(float matrix[2][3])
{
    mr_coordinator coordinator = mr_default_material("").coordinators[0];
    mr_coordinator_from_matrix(matrix, &coordinator);
    coordinator.mapping = MR_MAP_PROJECTION;
    return coordinator;
}

mr_coordinator mr_projection_of(const mr_pen *pen)
{
    const float *tile = pen->pattern.tile, *origin = pen->pattern_origin;
    if (pen->pattern.file)
        return projected_by((float[2][3]){{1 / tile[0], 0, -origin[0] / tile[0]},
                                          {0, 1 / tile[1], -origin[1] / tile[1]}});
    const struct mr_pen_gradient *gradient = &pen->gradient;
    const bool radial = gradient->mode == MARROW_GRADIENT_RADIAL;
    float x = gradient->to[0] - gradient->from[0], y = gradient->to[1] - gradient->from[1];
    float shrink = (radial ? 0.5F : 1) / (x * x + y * y), middle = radial ? 0.5F : 0;
    x *= shrink;
    y *= shrink;
    return projected_by(
        (float[2][3]){{x, y, middle - x * gradient->from[0] - y * gradient->from[1]},
                      {-y, x, middle + y * gradient->from[0] - x * gradient->from[1]}});
}

/* Returns whether the picture is translucent. */
static bool show_picture(mr_layout *layout, const mr_pen *pen, mr_pbr *pbr)
{
    const mr_file *file =
        layout->scene->library->files[(pen->image ? pen->image : pen->pattern.file) - 1];
    const mr_file_use *use = mr_use_file(layout, file);
    if (!use)
        return false;
    pbr->maps[MR_BASE_MAP] = mr_pbr_texture_of(layout->model->textures[use->first_texture - 1].name,
                                               use->first_texture - 1);
    if (pen->image)
        pbr->maps[MR_BASE_MAP].mapper.wrap[0] = pbr->maps[MR_BASE_MAP].mapper.wrap[1] =
            MR_WRAP_EDGE;
    else
        pbr->maps[MR_BASE_MAP].coordinator = mr_projection_of(pen);
    return file->is_translucent;
}

static void show_ramp(mr_layout *layout, const mr_pen *pen, mr_pbr *pbr)
{
    const struct mr_pen_gradient *gradient = &pen->gradient;
    bool radial = gradient->mode == MARROW_GRADIENT_RADIAL;
    int *ramp = &layout->ramps[radial];
    if (!*ramp && add_texture(layout, mr_ramp(layout->scene->library, radial)))
        *ramp = layout->model->texture_count;
    if (!*ramp)
        return;
    mr_pbr_texture *use = &pbr->maps[MR_BASE_MAP];
    *use = mr_pbr_texture_of(layout->model->textures[*ramp - 1].name, *ramp - 1);
    use->mapper.minify = MR_FILTER_LINEAR;
    use->mapper.wrap[0] = use->mapper.wrap[1] =
        gradient->mode == MARROW_GRADIENT_REPEATED   ? MR_WRAP_REPEAT
        : gradient->mode == MARROW_GRADIENT_MIRRORED ? MR_WRAP_MIRROR
                                                     : MR_WRAP_EDGE;
    use->coordinator = mr_projection_of(pen);
}

/* One grey ramp serves every gradient: it mixes two constants, and the light follows. */
static void mix_colors(const mr_pen *pen, mr_material *material)
{
    for (int end = 0; end < 2; end++) {
        material->colors[MR_COLOR_CONSTANT0 + end] = pen->gradient.colors[end];
        material->colors[MR_COLOR_CONSTANT0 + end].a *= pen->alpha;
    }
    mr_stage *stages = material->stages;
    stages[0].rgb = stages[0].alpha = mr_combining(MR_COMBINE_REPLACE, MR_SOURCE_CONSTANT,
                                                   MR_SOURCE_CONSTANT, MR_SOURCE_CONSTANT);
    stages[1].rgb = stages[1].alpha = mr_combining(MR_COMBINE_INTERPOLATE, MR_SOURCE_CONSTANT,
                                                   MR_SOURCE_PREVIOUS, MR_SOURCE_TEXTURE0);
    stages[1].alpha.operands[2] = MR_OPERAND_RED;
    stages[0].constant = MR_COLOR_CONSTANT0;
    stages[1].constant = MR_COLOR_CONSTANT1;
    if (!pen->unlit)
        mr_add_color_stage(material, MR_COMBINE_MODULATE, MR_SOURCE_FRAGMENT_PRIMARY,
                           MR_SOURCE_CONSTANT, MR_COLOR_CONSTANT0);
}

static void add_pen(mr_layout *layout, const mr_pen *pen, mr_namer *names)
{
    bool is_picture = pen->image || pen->pattern.file,
         is_gradient = pen->gradient.mode != MARROW_NO_GRADIENT;
    bool translucent = pen->alpha < 1;
    mr_pbr pbr = mr_default_pbr();
    pbr.unlit = pen->unlit;
    pbr.two_sided = pen->two_sided;
    pbr.base.a = pen->alpha;
    const char *name = pen->image ? "image" : is_picture ? "pattern" : "gradient";
    if (is_picture) {
        translucent |= show_picture(layout, pen, &pbr);
    } else if (is_gradient) {
        show_ramp(layout, pen, &pbr);
        translucent |= pen->gradient.colors[0].a < 1 || pen->gradient.colors[1].a < 1;
    } else {
        pbr.base = (mr_color){pen->color[0], pen->color[1], pen->color[2], pen->alpha};
        name =
            mr_format(names->arena, "color_%06x", __builtin_bswap32(mr_pack_color(pbr.base)) >> 8);
    }
    pbr.alpha_mode = translucent ? MR_ALPHA_BLEND : MR_ALPHA_OPAQUE;
    mr_material *material = mr_add_material(layout->model, name ? mr_unique_name(names, name) : "");
    if (!material)
        return;
    mr_apply_pbr(&pbr, material);
    material->line_width = pen->line_width;
    material->depth.test = MR_TEST_LESS_EQUAL; /* of two in one place, the later shows */
    if (is_gradient)
        mix_colors(pen, material);
    else if (!pen->pattern.file)
        material->pbr = mr_copy(names->arena, &pbr, 1, sizeof pbr);
}

void mr_paint_layout(mr_layout *layout)
{
    marrow_model *model = layout->model;
    mr_arena_free(*layout->paint_arena);
    mr_arena *arena = *layout->paint_arena = mr_arena_new(mr_arena_limit(model->arena));
    model->material_count = model->submodels->materials.count = layout->imported_materials;
    mr_namer names = {arena};
    mr_map by_pen = {0};
    for (int at = 0; arena && at < model->material_count; at++)
        mr_unique_name(&names, model->materials[at].name);
    for (int at = 0;
         arena && at < layout->painted_count && mr_arena_state(model->arena) == MR_MEMORY_FINE;
         at++) {
        const mr_pen *pen = layout->painted[at].pen;
        int material = mr_map_get(&by_pen, pen, sizeof *pen);
        if (material == MR_NONE) {
            add_pen(layout, pen, &names);
            mr_map_put(arena, &by_pen, pen, sizeof *pen, material = model->material_count - 1);
        }
        model->meshes[layout->painted[at].mesh].material = material;
    }
    mr_pass_on_failure(arena, model->arena);
}
