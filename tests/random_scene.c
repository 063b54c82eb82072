#include "random_scene.h"

#include "image/texels.h"
#include "model/check.h"
#include "model/words.h"

enum { BONES = 6, TEXTURES = 3, MATERIALS = 7 };

static bool one_in(int chances)
{
    return random_below(chances) == 0;
}

static unsigned any_of(const mr_word *words)
{
    int count = 1;
    while (words[count].spelling)
        count++;
    return (unsigned)words[random_below(count)].value;
}

static vec3s random_vector(float reach)
{
    vec3s v;
    for (int axis = 0; axis < 3; axis++)
        v.raw[axis] = random_between(-reach, reach);
    return v;
}

mr_color random_color(void)
{
    uint32_t bits = one_in(8) ? UINT32_MAX : random_bits();
    return bytes(mr_channel(bits, 0), mr_channel(bits, 1), mr_channel(bits, 2),
                 mr_channel(bits, 3));
}

static void randomize_half(mr_stage_half *half, const mr_word *operands)
{
    half->operation = any_of(mr_combine_words);
    half->scale = one_in(6) ? any_of(mr_stage_scale_words) : MR_SCALE_ONE;
    half->buffer_input = any_of(mr_buffer_input_words);
    for (int at = 0; at < 3; at++) {
        half->sources[at] = one_in(4) ? MR_SOURCE_PREVIOUS : any_of(mr_source_words);
        half->operands[at] = one_in(2) ? any_of(operands) : MR_OPERAND_COLOR;
    }
}

void randomize_combiner(mr_material *material)
{
    for (mr_color_slot slot = 0; slot < MR_COLOR_COUNT; slot++)
        if (slot != MR_COLOR_DIFFUSE)
            material->colors[slot] = random_color();
    material->buffer_color = random_color();
    for (int at = 0; at < MR_COMBINER_STAGES; at++) {
        mr_stage *now = &material->stages[at];
        if (one_in(4))
            continue;
        now->constant = any_of(mr_color_slot_words);
        randomize_half(&now->rgb, mr_color_operand_words);
        do /* a dot product is not an operation on alpha */
            randomize_half(&now->alpha, mr_alpha_operand_words);
        while (now->alpha.operation == MR_COMBINE_DOT3_RGB ||
               now->alpha.operation == MR_COMBINE_DOT3_RGBA);
    }
}

static void randomize_textures(mr_material *material, const marrow_model *model)
{
    material->mapper_count = material->coordinator_count = MR_TEXTURE_UNITS;
    material->routing = any_of(mr_routing_words);
    for (int unit = 0; unit < MR_TEXTURE_UNITS; unit++) {
        mr_mapper *mapper = &material->mappers[unit];
        mr_coordinator *coordinator = &material->coordinators[unit];
        mapper->texture.index = random_below(TEXTURES);
        mapper->texture.name = model->textures[mapper->texture.index].name;
        mapper->minify = any_of(mr_minify_words);
        mapper->magnify = any_of(mr_magnify_words);
        mapper->lod_bias = one_in(2) ? 0 : random_between(-2, 2);
        mapper->border = random_color();
        coordinator->mapping = (mr_mapping)random_below(MR_MAP_SHADOW);
        coordinator->matrix_mode = any_of(mr_matrix_mode_words);
        coordinator->rotate = random_between(-3, 3);
        for (int axis = 0; axis < 2; axis++) {
            mapper->wrap[axis] = any_of(mr_wrap_words);
            coordinator->scale[axis] = one_in(20) ? 1e30F : random_between(-3, 3);
        }
    }
}

static void randomize_lighting(mr_material *material)
{
    mr_fragment_lighting *lighting = &material->lighting;
    material->fragment_lit = !one_in(4);
    material->vertex_lit = one_in(2);
    material->hemisphere_lit = one_in(2);
    material->hemisphere_occlusion = one_in(2);
    lighting->layer_config = random_below(8);
    lighting->fresnel = any_of(mr_fresnel_words);
    lighting->bump = any_of(mr_bump_words);
    lighting->bump_unit = random_below(4);
    bool *switches[] = {&lighting->clamp_highlight,     &lighting->reflection,
                        &lighting->distribution[0],     &lighting->distribution[1],
                        &lighting->geometric_factor[0], &lighting->geometric_factor[1],
                        &lighting->bump_renormalize};
    for (int at = 0; at < MR_COUNT(switches); at++)
        *switches[at] = one_in(2);
    for (int slot = 0; slot < MR_LOOKUP_COUNT; slot++) {
        mr_lookup *lookup = &lighting->lookups[slot];
        lookup->set = (mr_reference){.name = "curves", .index = 0};
        lookup->table = random_below(2);
        lookup->table_name = lookup->table ? "signed" : "absolute";
        lookup->input = any_of(mr_lookup_input_words);
        lookup->scale = any_of(mr_lookup_scale_words);
    }
}

static void randomize_output(mr_material *material)
{
    material->culling = one_in(2) ? MR_CULL_NONE : MR_CULL_BACK;
    material->has_polygon_offset = one_in(4);
    material->polygon_offset = random_between(-1e5F, 1e5F);
    if (one_in(2))
        return;
    material->layer = random_below(4);
    material->alpha_test.enabled = one_in(3);
    material->alpha_test.test = any_of(mr_test_words);
    material->alpha_test.reference = random_between(0, 1);
    material->depth.writes = one_in(2);
    material->depth.test = one_in(3) ? any_of(mr_test_words) : MR_TEST_LESS;
    material->blend.mode = any_of(mr_blend_mode_words);
    material->blend.logic = any_of(mr_logic_words);
    material->blend.color = random_color();
    for (int half = 0; half < 2 && one_in(2); half++) {
        mr_blend_function *function = half ? &material->blend.alpha : &material->blend.rgb;
        function->source = any_of(mr_factor_words);
        function->destination = any_of(mr_factor_words);
        function->equation = any_of(mr_equation_words);
    }
    material->stencil.enabled = one_in(3);
    material->stencil.test = any_of(mr_test_words);
    material->stencil.reference = random_below(3);
    material->stencil.on_fail = any_of(mr_stencil_action_words);
    material->stencil.on_depth_fail = any_of(mr_stencil_action_words);
    material->stencil.on_pass = any_of(mr_stencil_action_words);
}

static void add_resources(marrow_model *model)
{
    for (int at = 0; at < TEXTURES; at++) {
        mr_texture *texture = MR_APPEND(model->arena, model->textures, model->texture_count);
        *texture = (mr_texture){text_of("noise%d", at), 8 << random_below(4), 24 << at};
        texture->level_count = mr_most_levels(texture->width, texture->height);
        texture->format = (mr_texel_format)random_below(MR_TEXEL_FORMAT_COUNT);
        uint8_t *texels = zeroed(mr_level_offset(texture, texture->level_count), 1);
        for (size_t byte = 0; byte < mr_level_offset(texture, texture->level_count); byte++)
            texels[byte] = (uint8_t)random_bits();
        texture->texels = texels;
    }
    static const float frames[] = {-256, 0, 200, 256}, values[] = {0.9F, 0.1F, 0.3F, 1};
    static mr_segment segment = {MR_LINEAR, 1, MR_COUNT(frames), frames, values};
    static mr_table tables[] = {{"absolute", true, .curve = {-256, 256, &segment, 1}},
                                {"signed", false, .curve = {-256, 256, &segment, 1}}};
    *(mr_table_set *)MR_APPEND(model->arena, model->table_sets, model->table_set_count) =
        (mr_table_set){"curves", "curves", tables, 2};
}

static void add_triangles(marrow_model *model, int most)
{
    unsigned always = MR_WITH(MR_UV0) | MR_WITH(MR_BONE_INDEX) | MR_WITH(MR_BONE_WEIGHT);
    mr_shape_builder builder = {model, always | (random_bits() & 0xE)};
    for (int count = 30 + random_below(most); count > 0; count--) {
        vec3s centre = random_vector(1.5F);
        float size = one_in(100) ? 30 : one_in(10) ? 0.5F : 0.06F;
        mr_vertex vertex = {0};
        for (int k = 0; k < 4; k++)
            vertex.entries[k] = (float)random_below(BONES);
        for (int corner = 0; corner < 3; corner++) {
            vertex.position = glms_vec3_add(centre, random_vector(size));
            vertex.normal = random_vector(1);
            vertex.tangent = random_vector(1);
            vertex.color = random_color();
            memcpy(vertex.uv[0], random_vector(1).raw, sizeof vertex.uv[0]);
            vertex.weights[0] = (float)(40 + random_below(5)) / 100;
            vertex.weights[1] = 0.7F - vertex.weights[0];
            vertex.weights[3] = 0.3F;
            mr_add_vertex(&builder, &vertex);
        }
        uint32_t last = (uint32_t)builder.vertex_count - 1;
        mr_add_triangle(&builder, last - 2, last - 1, last);
    }
    mr_skinning skinning = any_of(mr_skinning_words);
    int shape = mr_finish_shape(&builder, skinning, (const int[BONES]){3, 1, 5, 0, 2, 4},
                                skinning == MR_SKIN_NONE ? 1 : BONES);
    mr_add_mesh(model, shape, model->material_count - 1)->priority = random_below(2);
}

static stage scene_with(int most_triangles)
{
    stage set = new_stage();
    set.model->submodels->scaling_rule = any_of(mr_scaling_rule_words);
    for (int at = 1; at < BONES; at++) {
        mr_bone *bone = mr_add_bone(set.model, text_of("bone%d", at), random_below(at));
        bone->rest.scale = glms_vec3_adds(random_vector(0.2F), 1);
        bone->rest.rotate = random_vector(0.5F);
        bone->rest.translate = random_vector(0.3F);
        bone->compensates_scale = one_in(2);
        bone->billboard = one_in(4) ? any_of(mr_billboard_words) : MR_BILLBOARD_OFF;
    }
    add_resources(set.model);
    for (int at = 0; at < MATERIALS; at++) {
        mr_material *material = add_paint(&set, random_color());
        randomize_combiner(material);
        randomize_textures(material, set.model);
        randomize_lighting(material);
        randomize_output(material);
        add_triangles(set.model, most_triangles);
    }
    int width = 70 + random_below(100);
    marrow_view_set_size(set.view, width, 50 + random_below(100));
    marrow_view_set_samples(set.view, one_in(2) ? 1 : 4);
    marrow_view_look_at(set.view, (const double[]){0.5, 0.3, one_in(2) ? 1 : 4},
                        (const double[]){0, 0, 0}, NULL);
    if (!one_in(4))
        marrow_view_set_perspective(set.view, 60);
    return set;
}

stage random_scene(void)
{
    return scene_with(900);
}

marrow_model *random_small_model(void)
{
    marrow_model *model = scene_with(10).model;
    mr_check_model(context, model);
    return model;
}
