/* The editable material that comes nearest to one of the console's, and what it loses. */
#include "anim/clips.h"
#include "convert/fit.h"
#include "convert/nearest.h"
#include "formats/format.h"
#include "image/picture.h"
#include "render/probe.h"

static bool is_lit(const mr_material *material)
{
    return (material->fragment_lit &&
            (mr_material_reads(material, MR_SOURCE_FRAGMENT_PRIMARY) ||
             mr_material_reads(material, MR_SOURCE_FRAGMENT_SECONDARY))) ||
           ((material->vertex_lit || material->hemisphere_lit) &&
            mr_material_reads(material, MR_SOURCE_PRIMARY));
}

static void choose_parting(mr_nearest *work)
{
    mr_probe *probe = &work->probe;
    const bool has_layers = !(work->traits & MR_HOLDS_ONLY_BASE);
    work->pbr.unlit = !is_lit(work->states) || probe->cover >= MR_ADDS_LIGHT;
    if (has_layers && probe->cover == MR_ADDS_LIGHT) {
        probe->parting = MR_ALL_EMISSION;
        work->pbr.unlit = false;
        work->pbr.specular_amount = 0;
    } else if (has_layers && !work->pbr.unlit) {
        probe->parting = MR_PARTED_BY_LIGHT;
    }
}

/* In a glTF, a test that only keeps what is at least so opaque stays a cutoff. Any other goes into
 * the map. */
static void choose_cutoff(mr_nearest *work)
{
    const mr_material *material = work->states;
    const mr_alpha_test *cut = &material->alpha_test;
    const int reference = mr_unit_to_byte(cut->reference);
    const bool excludes =
        cut->test == MR_TEST_GREATER || (cut->test == MR_TEST_NOT_EQUAL && reference == 0);
    if (!cut->enabled || !(work->traits & MR_HOLDS_LOOKS) || mr_blends(&material->blend) ||
        !(excludes || cut->test == MR_TEST_GREATER_EQUAL ||
          (cut->test == MR_TEST_EQUAL && reference == 255)))
        return;
    work->probe.cuts = false;
    work->pbr.cutoff = cut->reference + (excludes ? 1.0F / 255 : 0);
}

/* The console can blend and write depth at once, and many solid models do. Elsewhere a blended
 * surface hides nothing, so their insides would show. */
static mr_alpha_mode alpha_mode_of(const mr_nearest *work)
{
    const mr_material *material = work->states;
    if (work->probe.cover == MR_HIDES)
        return MR_ALPHA_OPAQUE;
    if (!mr_blends_by_factors(&material->blend))
        return MR_ALPHA_MASK;
    if (!mr_blends_by_alpha(&material->blend) || !material->depth.enabled ||
        !material->depth.writes || work->is_partly_clear)
        return MR_ALPHA_BLEND;
    return work->is_partly_cut ? MR_ALPHA_MASK : MR_ALPHA_OPAQUE;
}

/* The normal map and the maps of a finish are the material's own textures. */
static void take_plain_maps(mr_nearest *work)
{
    const mr_material *material = work->states;
    if (!work->pbr.unlit && material->lighting.bump == MR_BUMP_NORMAL)
        work->pbr.maps[MR_NORMAL_MAP] = mr_map_of_unit(material, material->lighting.bump_unit);
    for (mr_map_role role = 0; role < MR_DRAWN_MAPS; role++) {
        const mr_pbr_texture *map = &work->pbr.maps[role];
        work->unit_of_map[role] = MR_NONE;
        for (int unit = 0; map->present && unit < material->mapper_count; unit++)
            if (material->mappers[unit].texture.index == map->mapper.texture.index)
                work->unit_of_map[role] = unit;
    }
}

/* Whether the material looks otherwise in full light with that highlight. */
static bool shows(const mr_nearest *work, mr_highlight highlight)
{
    mr_probe probe = work->probe;
    mr_layers given, other;
    probe.parting = MR_ALL_BASE;
    mr_try_layers(&probe, work->states, &given);
    probe.highlight = highlight;
    mr_try_layers(&probe, work->states, &other);
    return mr_differing_channels(&given, &other, MR_BASE_LAYER);
}

static unsigned lost_lighting(const mr_nearest *work)
{
    const mr_highlight *own = &work->probe.highlight;
    mr_highlight peak = *own, away = *own, none = {.fresnel = own->fresnel}, edge_on = *own;
    for (int at = 0; at < 6; at++)
        peak.shares[MR_MEAN_HIGHLIGHT][at / 3][at % 3] =
            own->shares[MR_AWAY_FROM_HIGHLIGHT][at / 3][at % 3] +
            own->shares[MR_PEAK_HIGHLIGHT][at / 3][at % 3];
    memcpy(away.shares[MR_MEAN_HIGHLIGHT], own->shares[MR_AWAY_FROM_HIGHLIGHT],
           sizeof *own->shares);
    edge_on.fresnel = own->fresnel < 0.5F ? 1 : 0;
    const bool has_fresnel = mr_lookup_is_active(&work->states->lighting, MR_LOOKUP_FRESNEL);
    return (work->pbr.reflectance != MR_PHONG && (shows(work, peak) || shows(work, away))
                ? MR_LOSES_HIGHLIGHTS
                : 0) |
           ((own->is_averaged && shows(work, none)) || (has_fresnel && shows(work, edge_on))
                ? MR_LOSES_TABLES
                : 0);
}

static unsigned lost_settings(const mr_material *material, const mr_pbr *pbr)
{
    bool bordered = false;
    for (int unit = 0; unit < material->mapper_count; unit++)
        bordered |= mr_has_border(&material->mappers[unit]);
    return (mr_blends(&material->blend) && !mr_blends_by_alpha(&material->blend) ? MR_LOSES_BLEND
                                                                                 : 0) |
           (mr_has_special_tests(material, pbr->alpha_mode) ? MR_LOSES_DEPTH : 0) |
           (bordered ? MR_LOSES_BORDER : 0);
}

/* Of those names whose bits are set. */
typedef struct {
    char text[512];
} name_list;

static name_list list_of(const char *const *names, int count, unsigned bits)
{
    name_list list = {""};
    char *end = list.text;
    for (int at = 0; at < count; at++)
        if (bits >> at & 1)
            end = stpcpy(stpcpy(end, end == list.text ? "" : ", "), names[at]);
    return list;
}

static bool has_own_ambient(const mr_material *material)
{
    const uint32_t ambient = mr_pack_color(material->colors[MR_COLOR_AMBIENT]) | MR_BLACK;
    return ambient != (mr_pack_color(material->colors[MR_COLOR_DIFFUSE]) | MR_BLACK);
}

/* What is kept, but in terms that a viewer lights in its own way. */
static void report_likenesses(const mr_nearest *work)
{
    static const char *const names[] = {"its highlight becomes a roughness of about that width",
                                        "its diffuse colour stands for its ambient one",
                                        "its even gloss joins its base colour",
                                        "its colour becomes an emission over black"};
    const mr_material *material = work->states;
    const mr_highlight *own = &work->probe.highlight;
    mr_highlight without_gloss = *own;
    for (int at = 0; at < 6; at++)
        without_gloss.shares[MR_MEAN_HIGHLIGHT][at / 3][at % 3] -=
            own->shares[MR_AWAY_FROM_HIGHLIGHT][at / 3][at % 3];
    const unsigned likenesses =
        (work->pbr.reflectance == MR_PHONG && work->traits & MR_HOLDS_LOOKS ? 1U : 0) |
        (!work->pbr.unlit && is_lit(material) && has_own_ambient(material) ? 2U : 0) |
        (!own->is_averaged && shows(work, without_gloss) ? 4U : 0) |
        (work->probe.parting == MR_ALL_EMISSION ? 8U : 0);
    if (likenesses)
        mr_note(work->job->context, mr_place_at(work->job->model, material->extras.location),
                "nearest-material", "material \"%s\" is only near the console's: %s",
                material->name, list_of(names, MR_COUNT(names), likenesses).text);
}

static void report_losses(const mr_nearest *work)
{
    static const char *const names[] = {
        "further or environment textures (their mean colour stands in)",
        "highlights",
        "Fresnel or other tables (their means stand in)",
        "special blend (an alpha stands in)",
        "stencil or depth settings",
        "border colour",
        "way of mixing in vertex colours",
        "even brightness (only a lit material has an emission or an occlusion)",
        "light map's colour (its red is the occlusion)",
        "clear coat, sheen or strong reflectance"};
    const mr_material *material = work->states;
    const unsigned losses =
        work->losses | lost_lighting(work) | lost_settings(material, &work->pbr);
    const mr_place place = mr_place_at(work->job->model, material->extras.location);
    if (losses)
        mr_warn(work->job->context, place, "simplified-material",
                "material \"%s\" loses its %s; only the console's formats hold a whole material",
                material->name, list_of(names, MR_COUNT(names), losses).text);
    if (work->loses_motion)
        mr_warn(work->job->context, place, "dropped-animation",
                "clips change material \"%s\" in ways that a factor and a transform for each map "
                "can only partly follow; a rendered sequence shows all of it",
                material->name);
}

static mr_pbr nearest_to(mr_nearest *work, bool is_painted)
{
    marrow_model *model = work->job->model;
    mr_material *material = work->states;
    *material = model->materials[work->index];
    bool had_more;
    work->pbr = mr_take_finish(model, material, &had_more);
    work->losses = had_more ? MR_LOSES_COAT : 0;
    work->pbr.two_sided = material->culling == MR_CULL_NONE;
    work->probe = mr_probe_for(material, is_painted);
    work->probe.highlight =
        mr_survey_highlight(&work->surveyor->cache, model, work->job->original, material);
    choose_parting(work);
    choose_cutoff(work);
    mr_find_peak_states(work);
    mr_find_moving_units(work);
    const mr_parting parting = work->probe.parting;
    work->is_partly_clear = mr_choose_paint(work) < 255;
    if (work->probe.parting != parting || work->probe.base_paint != MR_WHITE)
        mr_find_peak_states(work);
    take_plain_maps(work);
    mr_make_layer_maps(work);
    mr_animate_nearest(work);
    work->pbr.alpha_mode = alpha_mode_of(work);
    report_likenesses(work);
    report_losses(work);
    return work->pbr;
}

/* For a format in which a texture takes the base colour's place. */
static mr_pbr with_base_in_its_map(mr_export *job, mr_map *pictures, const mr_material *material)
{
    mr_pbr pbr = *material->pbr;
    if (!mr_has_picture(&pbr, MR_BASE_MAP) || mr_pack_color(pbr.base) == MR_WHITE)
        return pbr;
    mr_pbr_texture *map = &pbr.maps[MR_BASE_MAP];
    mr_material tint = mr_default_material("");
    tint.stages->rgb = tint.stages->alpha = mr_combining(MR_COMBINE_MODULATE, MR_SOURCE_TEXTURE0,
                                                         MR_SOURCE_CONSTANT, MR_SOURCE_CONSTANT);
    tint.colors[tint.stages->constant] = pbr.base;
    marrow_image image =
        mr_image_of_texture(job->arena, &job->model->textures[map->mapper.texture.index]);
    if (!image.pixels)
        return pbr;
    const uint32_t *const inputs[MR_COMBINER_INPUTS] = {[MR_SOURCE_TEXTURE0] = image.pixels};
    mr_run_stages(&tint, &(mr_known_inputs){0}, inputs, (int)mr_pixel_count(&image), image.pixels);
    mr_replace_map_texture(job, pictures, material, MR_BASE_MAP, &image, map);
    pbr.base = mr_unpack_color(MR_WHITE);
    return pbr;
}

/* Those of a material that is not written as the console's have nothing to change. */
static void drop_console_channels(const mr_export *job)
{
    marrow_model *model = job->model;
    for (mr_clip *clip = model->clips; clip < model->clips + model->clip_count; clip++) {
        bool loses = false;
        for (int at = 0; at < clip->channel_count; at++) {
            const mr_clip_target *target = &clip->channels[at].target;
            loses |=
                mr_is_of_console_material(target->property) && model->materials[target->item].pbr;
        }
        *clip = mr_clip_with_only(model->arena, clip, ~(unsigned)MR_CONSOLE_MATERIAL_MOTION);
        if (loses)
            mr_warn(job->context, mr_model_place(model), "dropped-animation",
                    "clip \"%s\" changes the console's settings of a material that is written "
                    "without them; a .cgfx keeps those",
                    clip->name);
    }
}

/* For each material, whether any mesh that may have it has colours at its vertices. */
static const bool *find_painted(const marrow_model *model)
{
    bool *painted = MR_NEW(model->arena, bool, model->material_count);
    for (const mr_mesh *mesh = model->meshes; painted && mesh < model->meshes + model->mesh_count;
         mesh++)
        for (int at = -1; at < mesh->choice_count; at++)
            painted[mr_material_of_choice(mesh, at)] |=
                mr_has_attribute(model->shapes[mesh->shape].vertices, MR_VERTEX_COLOR);
    return painted;
}

void mr_find_nearest_pbrs(mr_export *job, unsigned traits, mr_pbr *pbrs)
{
    marrow_model *model = job->model;
    const bool *painted = find_painted(model);
    const mr_material_motion *motions = mr_find_material_motions(model);
    mr_nearest *work = MR_NEW(job->arena, mr_nearest, 1);
    mr_surveyor surveyor;
    mr_map pictures = {0};
    drop_console_channels(job);
    if (!painted || !motions || !work || !mr_begin_surveys(&surveyor, model, model))
        return;
    for (int at = 0; at < model->material_count && mr_arena_state(job->arena) == MR_MEMORY_FINE;
         at++) {
        const mr_material *material = &model->materials[at];
        if (material->pbr) {
            pbrs[at] = traits & MR_HOLDS_TINTS ? *material->pbr
                                               : with_base_in_its_map(job, &pictures, material);
            continue;
        }
        *work = (mr_nearest){job, &surveyor,   &pictures,        traits,
                             at,  motions[at], .state_count = 1, .occluding_unit = MR_NONE};
        pbrs[at] = nearest_to(work, painted[at]);
    }
}

void mr_find_pbrs_of_gltf(marrow_context *context, marrow_model *clone,
                          const marrow_model *original, mr_pbr *pbrs)
{
    mr_export job = {context, clone, original, clone->arena};
    for (mr_clip *clip = clone->clips; clip < clone->clips + clone->clip_count; clip++)
        *clip = mr_clip_with_only(clone->arena, clip, MR_CONSOLE_MATERIAL_MOTION);
    mr_show_what_clips_reveal(context, clone, true);
    mr_ready_clips_for_exchange(context, clone, MR_FOLLOWED);
    mr_find_nearest_pbrs(&job, MR_HOLDS_TINTS | MR_HOLDS_LOOKS, pbrs);
}
