#include "formats/finish.h"

#include "formats/exchange.h"

static unsigned finish_of_map(const mr_pbr *pbr, mr_map_role role)
{
    static const unsigned parts[MR_DRAWN_MAPS] = {
        [MR_METALNESS_MAP] = MR_FINISH_METALNESS,
        [MR_ROUGHNESS_MAP] = MR_FINISH_ROUGHNESS,
        [MR_OCCLUSION_MAP] = MR_FINISH_OCCLUSION,
        [MR_SPECULAR_MAP] = MR_FINISH_SPECULAR,
        [MR_SPECULAR_AMOUNT_MAP] = MR_FINISH_SPECULAR,
        [MR_COAT_MAP] = MR_FINISH_COAT,
        [MR_COAT_ROUGHNESS_MAP] = MR_FINISH_COAT,
        [MR_COAT_NORMAL_MAP] = MR_FINISH_COAT,
        [MR_SHEEN_MAP] = MR_FINISH_SHEEN,
        [MR_SHEEN_ROUGHNESS_MAP] = MR_FINISH_SHEEN,
        [MR_TRANSMISSION_MAP] = MR_FINISH_TRANSMISSION,
        [MR_THICKNESS_MAP] = MR_FINISH_TRANSMISSION,
    };
    if (!pbr->maps[role].present || pbr->unlit)
        return 0;
    if (role == MR_SPECULAR_MAP && mr_has_highlights(pbr))
        return MR_FINISH_HIGHLIGHTS;
    return role < MR_DRAWN_MAPS ? parts[role] : MR_FINISH_UNDRAWN;
}

static bool is_all(const float color[3], float value)
{
    return color[0] == value && color[1] == value && color[2] == value;
}

unsigned mr_finish_of(const mr_pbr *pbr)
{
    /* The roughness and reflectance of a Phong or Lambert material only stand for its highlight. */
    bool is_physical = pbr->reflectance != MR_PHONG && pbr->reflectance != MR_LAMBERT;
    bool has_own_specular = pbr->ior != mr_default_pbr().ior || pbr->specular_amount != 1 ||
                            !is_all(pbr->specular_tint, 1);
    unsigned finish =
        (pbr->metallic > 0 ? MR_FINISH_METALNESS : 0) |
        (is_physical && pbr->roughness < 1 ? MR_FINISH_ROUGHNESS : 0) |
        (mr_has_highlights(pbr) ? MR_FINISH_HIGHLIGHTS : 0) |
        (is_physical && has_own_specular ? MR_FINISH_SPECULAR : 0) |
        (pbr->coat > 0 ? MR_FINISH_COAT : 0) | (is_all(pbr->sheen, 0) ? 0 : MR_FINISH_SHEEN) |
        (pbr->emission_strength != 1 ? MR_FINISH_EMISSION_STRENGTH : 0) |
        (pbr->normal_scale != 1 && pbr->maps[MR_NORMAL_MAP].present ? MR_FINISH_NORMAL_SCALE : 0) |
        (pbr->transmission > 0 ? MR_FINISH_TRANSMISSION : 0);
    for (mr_map_role role = 0; role < MR_MAP_ROLES; role++)
        finish |= finish_of_map(pbr, role);
    return pbr->unlit ? 0 : finish;
}

/* A picture that was never found has been warned of. */
static unsigned lost_maps(const mr_pbr *original, const mr_pbr *written, unsigned held)
{
    unsigned lost = 0;
    for (mr_map_role role = 0; role < MR_MAP_ROLES; role++) {
        bool is_here = (written && written->maps[role].present) ||
                       original->maps[role].mapper.texture.index == MR_NONE;
        lost |= finish_of_map(original, role) & (is_here ? ~held : ~0U);
    }
    return lost;
}

static mr_advice list_of(unsigned finish)
{
    static const char *const names[] = {"metalness",
                                        "roughness",
                                        "occlusion",
                                        "highlights",
                                        "specular reflectance",
                                        "clear coat",
                                        "sheen",
                                        "emission strength",
                                        "normal scale",
                                        "transmission",
                                        "ambient, reflection or height maps"};
    mr_advice list = {""};
    char *end = list.text;
    for (int at = 0; at < MR_COUNT(names); at++)
        if (finish >> at & 1)
            end = stpcpy(stpcpy(end, end == list.text   ? ""
                                     : finish >> at > 1 ? ", "
                                                        : " and "),
                         names[at]);
    return list;
}

/* `each` may be NULL. */
static void report(const mr_export *job, unsigned by_all, const unsigned *each)
{
    const marrow_model *original = job->original;
    unsigned all_lost = 0, maps = 0;
    int count = 0, glasses = 0;
    const char *glass = NULL;
    for (int at = 0; at < MR_MIN(original->material_count, job->model->material_count); at++) {
        const mr_pbr *pbr = original->materials[at].pbr;
        if (!pbr)
            continue;
        unsigned held = each ? each[at] : by_all,
                 own_maps = lost_maps(pbr,
                                      job->exchange ? &job->exchange->pbr_materials[at]
                                      : each        ? pbr
                                                    : NULL,
                                      held),
                 lost = (mr_finish_of(pbr) & ~held) | own_maps;
        if (lost & ~held & MR_FINISH_TRANSMISSION && pbr->transmission > 0) {
            glass = glasses++ ? glass : original->materials[at].name;
            lost &= ~(unsigned)MR_FINISH_TRANSMISSION;
        }
        maps |= own_maps & lost;
        all_lost |= lost;
        count += lost != 0;
    }
    mr_place place = mr_model_place(job->model);
    /* Nobody expects such maps on the console, but an open format might have held them. */
    if (count)
        (maps && job->exchange ? mr_warn : mr_note)(
            job->context, place, "dropped-finish", "%d material%s %s%s; %s", count,
            count == 1 ? " loses its" : "s lose their", all_lost & ~by_all ? "" : "maps of ",
            list_of(all_lost).text,
            by_all == MR_DRAWN_FINISH || (each && all_lost == MR_FINISH_UNDRAWN)
                ? "keep the original file for those"
                : "a .glb keeps more");
    if (glasses)
        mr_warn(job->context, place, "dropped-transmission",
                "light no longer passes through %d glass material%s, such as \"%.200s\", since "
                "this format has no transmission; give glass a blended alpha instead",
                glasses, mr_plural((size_t)glasses), glass);
}

void mr_report_lost_finish(const mr_export *job, unsigned held)
{
    report(job, held, NULL);
}

void mr_report_lost_finishes(const mr_export *job, const unsigned *held)
{
    report(job, 0, held);
}
