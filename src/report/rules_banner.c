/* The banner profile: what the HOME menu asks of a model. */
#include "convert/banner.h"
#include "convert/banner_view.h"
#include "formats/bch/bch.h"
#include "formats/cgfx/shares.h"
#include "report/rules.h"

#define CONVERTING "converting with the banner profile"

static void note_bytes(const mr_inspection *at, size_t bytes, const char *what, const char *name)
{
    mr_note(at->context, mr_model_place(at->model), "banner-bytes", "%7zu bytes  %s%s", bytes, what,
            name);
}

/* Only a CGFX has a size to check: converting chooses another format's. */
static void size(const mr_inspection *at)
{
    const marrow_model *model = at->model;
    if (!model->origin.bytes.size || mr_bch_version_of(model) != MR_NONE)
        return;
    /* The page reads its budget from these words. */
    const mr_cgfx_shares shares = mr_share_out_cgfx(at->arena, model->origin.bytes);
    note_bytes(at, model->origin.bytes.size, "in all, of 524288", "");
    note_bytes(at, shares.geometry, "geometry", "");
    for (int index = 0; index < shares.texture_count; index++)
        note_bytes(at, shares.textures[index].bytes, "texture ", shares.textures[index].name);
    note_bytes(at, shares.rest, "animation, materials, names and padding", "");
    if (model->origin.bytes.size > MR_BANNER_BYTES)
        mr_find(at,
                "takes %zu bytes unpacked, and a banner may take 524,288; " CONVERTING
                " shrinks its textures",
                model->origin.bytes.size);
}

/* A model for one language has that language's name, such as EUR_FR. */
static bool is_banner_name(const char *name)
{
    return mr_same(name, MR_BANNER_NAME) ||
           (strlen(name) == 6 && (mr_starts_with(name, "EUR_") || mr_starts_with(name, "USA_") ||
                                  mr_same(name, "JPN_JP")));
}

static void names(const mr_inspection *at)
{
    const marrow_model *model = at->model;
    if (model->submodel_count != 1 || !is_banner_name(model->submodels->name))
        mr_find(at, "must hold one model, named COMMON; " CONVERTING " names it");
    for (int index = 0; index < model->clip_count && !model->script; index++)
        if (!is_banner_name(model->clips[index].name))
            mr_find(at, "has the clip \"%s\", and only COMMON is played; " CONVERTING " names it",
                    model->clips[index].name);
}

static void loop(const mr_inspection *at)
{
    for (const mr_clip *clip = at->model->clips; clip < at->model->clips + at->model->clip_count;
         clip++) {
        bool stops = false;
        for (int part = 0; part < MR_PART_COUNT; part++)
            stops |= clip->parts[part].is_present && !clip->parts[part].loops;
        if (stops)
            mr_find(at, "has the clip \"%s\", which plays only once; " CONVERTING " loops it",
                    clip->name);
    }
}

static void light(const mr_inspection *at)
{
    int set = at->material->light_set;
    if (at->material->fragment_lit && (set < 0 || set >= at->model->light_set_count ||
                                       !at->model->light_sets[set].fragment_light_count))
        mr_find(at, "is lit, but the file has no light for it; " CONVERTING " adds one");
}

static void shader(const mr_inspection *at)
{
    if (at->material->shader.name)
        mr_find(at,
                "names a shader of its own, and known banners use only DefaultShader; remove the "
                "reference");
}

static void rgba8(const mr_inspection *at)
{
    if (at->texture->texels && at->texture->format == MR_RGBA8)
        mr_find(at, "is RGBA8, which the HOME menu is said to draw wrongly; use RGBA4 or ETC1A4");
}

static void skin(const mr_inspection *at)
{
    const char *report = mr_report_of_smooth_skin(at->model);
    if (report)
        mr_find(at, "%s", report);
}

static void view(const mr_inspection *at)
{
    if (at->is_whole && mr_banner_reach(at->arena, at->model) > 1)
        mr_find(at, "has a model that leaves the HOME menu's view; "
                    "framing the banner scales and centres it");
}

#define RULE(...) MR_RULE(BANNER, __VA_ARGS__)

const mr_rule mr_banner_rules[] = {
    RULE(ERROR, "banner-size", "a CGFX takes more than 524,288 bytes unpacked", FILE, size),
    RULE(NOTE, "banner-bytes", "a row of the table of where a CGFX's bytes go", FILE, NULL),
    RULE(ERROR, "banner-name", "there is not one model, or it or a clip is not named COMMON", FILE,
         names),
    RULE(WARNING, "banner-loop", "a clip does not loop", FILE, loop),
    RULE(WARNING, "banner-light", "a lit material has no light", MATERIAL, light),
    RULE(WARNING, "banner-shader", "a material names a shader of its own", MATERIAL, shader),
    RULE(WARNING, "banner-rgba8", "a texture is RGBA8", TEXTURE, rgba8),
    RULE(WARNING, "smooth-skin", "a skin is smooth, which is reported to freeze the HOME menu",
         FILE, skin),
    RULE(WARNING, "outside-view", "the model leaves the HOME menu's view", FILE, view),
    {{0}},
};
