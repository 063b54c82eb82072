/* What the console's materials become in other formats. */
#include "model/check.h"
#include "model/pbr.h"
#include "support.h"

static mr_pbr pbr_in_gltf(stage *set)
{
    mr_order_bones(context, set->model);
    return *converted(pose_of(set->model), NULL, "a.glb")->materials->pbr;
}

static const struct {
    unsigned texel_alpha;
    float vertex_alpha;
    bool writes_depth;
    mr_alpha_mode mode;
} blends[] = {
    {255, 1, true, MR_ALPHA_OPAQUE}, {0, 1, true, MR_ALPHA_MASK},
    {99, 1, true, MR_ALPHA_BLEND},   {255, 0.5F, true, MR_ALPHA_BLEND},
    {255, 1, false, MR_ALPHA_BLEND},
};

TEST_EACH(a_blend_that_writes_depth_is_kept_only_where_its_alpha_needs_it, MR_COUNT(blends))
{
    stage set = new_stage();
    uint32_t texels[64];
    for (int at = 0; at < MR_COUNT(texels); at++)
        texels[at] = mr_rgba(9, 9, 9, at == 40 ? blends[_i].texel_alpha : 255);
    mr_material *material = add_paint(&set, bytes(255, 255, 255, 255));
    add_texture(&set, material, 8, 8, texels);
    material->stages->alpha = mr_combining(MR_COMBINE_MODULATE, MR_SOURCE_TEXTURE0,
                                           MR_SOURCE_PRIMARY, MR_SOURCE_CONSTANT);
    material->blend.mode = MR_BLEND_COMMON;
    material->depth.writes = blends[_i].writes_depth;
    add_sheet(&set, 0, MR_WITH(MR_VERTEX_COLOR),
              &(mr_vertex){.color = {1, 1, 1, blends[_i].vertex_alpha}});
    ck_assert_int_eq(pbr_in_gltf(&set).alpha_mode, blends[_i].mode);
    ck_assert((strstr(all_messages(), "depth settings") != NULL) ==
              (blends[_i].writes_depth && blends[_i].mode == MR_ALPHA_BLEND));
}

TEST(vertex_colours_that_are_added_still_show)
{
    stage set = new_stage();
    mr_material *material = add_paint(&set, bytes(255, 255, 255, 255));
    material->fragment_lit = true;
    material->colors[MR_COLOR_DIFFUSE] = bytes(0, 0, 0, 255);
    material->colors[MR_COLOR_EMISSION] = bytes(77, 77, 77, 255);
    material->stages->rgb = mr_combining(MR_COMBINE_ADD_SIGNED, MR_SOURCE_FRAGMENT_PRIMARY,
                                         MR_SOURCE_PRIMARY, MR_SOURCE_CONSTANT);
    add_sheet(&set, 0, MR_WITH(MR_VERTEX_COLOR), &(mr_vertex){.color = {0.2F, 0.4F, 1, 1}});
    /* 51, 102 and 255 each lose 51. */
    mr_pbr pbr = pbr_in_gltf(&set);
    ck_assert(pbr.unlit && pbr.vertex_colors);
    assert_color_near(mr_pack_color(pbr.base), 0, 128, 204, 255, 1);
    /* That is right only for their mean. */
    add_sheet(&set, 1, MR_WITH(MR_VERTEX_COLOR), &(mr_vertex){.color = {0.4F, 0.4F, 1, 1}});
    converted(pose_of(set.model), NULL, "b.glb");
    assert_contains(all_messages(), "way of mixing in vertex colours");
}
