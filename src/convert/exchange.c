/* Readies a model for the open formats. */
#include "anim/standard_skeleton.h"
#include "convert/fit.h"
#include "convert/staging.h"
#include "formats/format.h"
#include "mesh/surface.h"

typedef struct {
    mr_export *job;
    mr_exchange *result;
    mr_pbr *unbaked; /* the materials, with their coordinators */
    mr_map pieces_by_source;
    struct joint {
        int skin_plus_one, slot;
    } * joints; /* for each bone: the latest skin that has it */
} preparer;

static bool is_plain(const mr_coordinator *coordinator)
{
    float m[2][3];
    mr_texture_matrix(coordinator, m);
    return m[0][0] == 1 && m[0][1] == 0 && m[0][2] == 0 && m[1][0] == 0 && m[1][1] == 1 &&
           m[1][2] == 0;
}

/* The console's own matrices are baked, since every viewer understands that. */
static bool becomes_transform(const marrow_model *model, int material, mr_coordinator *coordinator)
{
    float matrix[2][3];
    mr_texture_matrix(coordinator, matrix);
    return coordinator->matrix_mode == MR_MATRIX_GLTF ||
           ((model->materials[material].pbr || model->variant_count) &&
            mr_gltf_coordinator_from_matrix(matrix, coordinator));
}

/* Maps that lie alike share a baked set. One for which no set is left is dropped. */
static void place_maps(preparer *state, int material, bool holds_transforms)
{
    mr_pbr_texture *maps = state->result->pbr_materials[material].maps;
    const mr_pbr_texture *given = state->unbaked[material].maps;
    int spare = MR_UV_SETS + MR_CONSOLE_MAPS;
    for (mr_map_role role = 0; role < MR_DRAWN_MAPS; role++) {
        mr_coordinator *coordinator = &maps[role].coordinator;
        if (!maps[role].present || is_plain(coordinator) ||
            (holds_transforms && becomes_transform(state->job->model, material, coordinator)))
            continue;
        mr_map_role first = 0;
        while (first < role &&
               !(maps[first].present && mr_lie_alike(&given[first].coordinator, coordinator)))
            first++;
        int place = first < role             ? mr_place_of_uv_set(maps[first].coordinator.uv_set)
                    : role < MR_CONSOLE_MAPS ? MR_UV_SETS + (int)role
                                             : spare++;
        maps[role].present = place < MR_UV_PLACES;
        *coordinator = (mr_coordinator){mr_uv_set_in_place(place), .scale = {1, 1}};
    }
}

static void choose_pbr_materials(preparer *state, unsigned traits)
{
    marrow_model *model = state->job->model;
    mr_exchange *result = state->result;
    mr_find_nearest_pbrs(state->job, traits, result->pbr_materials);
    mr_namer names = {model->arena};
    for (int at = 0; at < model->material_count && mr_export_is_sound(state->job); at++) {
        mr_pbr *pbr = &result->pbr_materials[at];
        result->material_names[at] = mr_unique_name(&names, model->materials[at].name);
        for (mr_map_role role = 0; role < MR_DRAWN_MAPS; role++)
            pbr->maps[role].present &= pbr->maps[role].mapper.texture.index != MR_NONE;
        state->unbaked[at] = *pbr;
        place_maps(state, at, traits & MR_HOLDS_LOOKS);
    }
}

/* Gives the part each UV set that the material names. */
static void supply_uv_sets(const preparer *state, int material, mr_part *part)
{
    const mr_pbr_texture *maps = state->result->pbr_materials[material].maps;
    for (mr_map_role role = 0; role < MR_DRAWN_MAPS; role++) {
        const mr_coordinator *given = &state->unbaked[material].maps[role].coordinator;
        mr_usage set = MR_UV0 + (mr_usage)maps[role].coordinator.uv_set;
        if (!maps[role].present || part->numbers[set])
            continue;
        float matrix[2][3];
        mr_texture_matrix(given, matrix);
        if (set >= MR_USER0)
            mr_bake_uv(part, MR_UV0 + (mr_usage)given->uv_set, matrix, set);
        else
            mr_give_attribute(part, set, 2);
    }
}

/* A viewer works tangents out for the base's normal map, but not for a coat's alone. */
static void supply_tangents(const mr_pbr *pbr, mr_part *part)
{
    const mr_pbr_texture *coat = &pbr->maps[MR_COAT_NORMAL_MAP];
    if (!coat->present || pbr->maps[MR_NORMAL_MAP].present || part->corners < 3)
        return;
    if (!part->numbers[MR_NORMAL] && part->vertices.target_count == 0)
        mr_add_flat_normals(part, NULL);
    if (part->numbers[MR_NORMAL] && !part->numbers[MR_TANGENT])
        mr_add_tangents(part, MR_UV0 + (mr_usage)coat->coordinator.uv_set);
}

/* Its material's base leaves the colour to the vertices, for the sake of other meshes. */
static void supply_paint(const mr_material *material, mr_part *part)
{
    const vec4s paint = glms_vec4_clamp(mr_paint_of_bare_vertices(material), 0, 1);
    if (material->pbr || part->numbers[MR_VERTEX_COLOR] || glms_vec4_min(paint) == 1)
        return;
    float *colors = mr_give_attribute(part, MR_VERTEX_COLOR, 4);
    for (size_t at = 0; colors && at < 4 * (size_t)part->vertices.count; at++)
        colors[at] = paint.raw[at % 4];
}

static void finish_surface(preparer *state, const mr_mesh *mesh, mr_part *part)
{
    for (mr_usage usage = MR_USER0; usage < MR_USAGE_COUNT; usage++)
        mr_drop_attribute(part, usage);
    if (part->vertices.has_derived_tangents) /* a viewer's own follow the maps more closely */
        mr_drop_attribute(part, MR_TANGENT);
    bool shows_colors = false;
    for (int at = -1; at < mesh->choice_count; at++) {
        const mr_pbr *pbr = &state->result->pbr_materials[mr_material_of_choice(mesh, at)];
        supply_uv_sets(state, mr_material_of_choice(mesh, at), part);
        supply_tangents(pbr, part);
        shows_colors |= pbr->vertex_colors;
    }
    if (shows_colors)
        supply_paint(&state->job->model->materials[mesh->material], part);
    else
        mr_drop_attribute(part, MR_VERTEX_COLOR);
    vec3s *normals = (vec3s *)part->numbers[MR_NORMAL];
    for (int at = 0; normals && at < part->vertices.count; at++) {
        float length = glms_vec3_norm(normals[at]);
        normals[at] = length > 1e-15F && isfinite(length) ? glms_vec3_divs(normals[at], length)
                                                          : mr_vec3(0, 1, 0);
        if (part->numbers[MR_TANGENT]) {
            vec3s *tangent = (vec3s *)mr_tangent_at(part, (size_t)at);
            *tangent = mr_unit_across(*tangent, normals[at]);
        }
    }
    if (!normals)
        mr_drop_attribute(part, MR_TANGENT);
}

static void add_joint(preparer *state, int bone, mat4s inverse_bind)
{
    mr_exchange *result = state->result;
    mr_skin *skin = &result->skins[result->skin_count - 1];
    if (!MR_RESERVE(state->job->arena, skin->inverse_binds, skin->count + 1) ||
        !MR_APPEND(state->job->arena, skin->joints, skin->count))
        return;
    skin->joints[skin->count - 1] = bone;
    skin->inverse_binds[skin->count - 1] = inverse_bind;
    state->joints[bone] = (struct joint){result->skin_count, skin->count - 1};
    result->is_joint[bone] = true;
}

/* Whether the latest skin has that bone, and so whether it binds it otherwise. */
static bool has_joint(const preparer *state, int bone)
{
    return state->result->skin_count &&
           state->joints[bone].skin_plus_one == state->result->skin_count;
}

static bool clashes(const preparer *state, const mr_part *part)
{
    for (int entry = 0; entry < part->bone_count; entry++) {
        if (!has_joint(state, part->bones[entry]))
            continue;
        const mat4s *bound = &state->result->skins[state->result->skin_count - 1]
                                  .inverse_binds[state->joints[part->bones[entry]].slot];
        for (int column = 0; column < 4; column++)
            if (!glms_vec4_eqv(bound->col[column], part->inverse_binds[entry].col[column]))
                return true;
    }
    return false;
}

/* Modelling programs make an armature of each skin, so pieces share one wherever they can. */
static int join_skin(preparer *state, mr_part *part)
{
    mr_exchange *result = state->result;
    if ((result->skin_count == 0 || clashes(state, part)) &&
        !MR_APPEND(state->job->arena, result->skins, result->skin_count))
        return MR_NONE;
    for (int entry = 0; entry < part->bone_count; entry++)
        if (!has_joint(state, part->bones[entry]))
            add_joint(state, part->bones[entry], part->inverse_binds[entry]);
    size_t room = (size_t)mr_influence_count(part);
    for (size_t vertex = 0; vertex < (size_t)part->vertices.count; vertex++) {
        float *entries = part->numbers[MR_BONE_INDEX] + vertex * room,
              *weights = part->numbers[MR_BONE_WEIGHT] + vertex * room, total = 0;
        for (size_t k = 0; k < room; k++) {
            entries[k] = (float)state->joints[part->bones[(int)entries[k]]].slot;
            for (size_t earlier = 0; earlier < k; earlier++) { /* a table may name a bone twice */
                weights[earlier] += entries[earlier] == entries[k] ? MR_MAX(weights[k], 0) : 0;
                weights[k] = entries[earlier] == entries[k] ? 0 : weights[k];
            }
        }
        for (size_t k = 0; k < room; k++)
            total += weights[k] = MR_MAX(weights[k], 0);
        for (size_t k = 0; k < room; k++) {
            weights[k] = total > 0 ? weights[k] / total : (float)(k == 0);
            entries[k] = weights[k] > 0 ? entries[k] : 0;
        }
    }
    return result->skin_count - 1;
}

/* A rigid skin goes to the model's space, where a triangle that spans two bones has a shape. */
static void bind_at_rest(const mr_exchange *exchange, mr_part *part)
{
    part->inverse_binds = MR_NEW(part->arena, mat4s, part->bone_count);
    for (int entry = 0; part->inverse_binds && entry < part->bone_count; entry++)
        part->inverse_binds[entry] = exchange->rest->singular[part->bones[entry]]
                                         ? glms_mat4_identity()
                                         : exchange->placed[part->bones[entry]].world_from_bone;
    if (!part->inverse_binds)
        return;
    mr_transform_part(part, part->inverse_binds);
    for (int entry = 0; entry < part->bone_count; entry++)
        part->inverse_binds[entry] = exchange->rest->bone_from_bind[part->bones[entry]];
}

static void add_piece(preparer *state, const mr_mesh *mesh, const mr_set *set)
{
    mr_exchange *result = state->result;
    const marrow_model *model = state->job->model;
    const mr_shape *shape = &model->shapes[mesh->shape];
    bool mirrored = mr_set_is_mirrored(result->rest, result->placed, shape, set);
    bool turns_over = (mirrored && !model->conventions.mirrors_keep_front) !=
                      (model->materials[mesh->material].culling == MR_CULL_FRONT);
    const uintptr_t source[] = {(uintptr_t)shape->vertices, (uintptr_t)set->streams,
                                (uintptr_t)mesh->material * 2 + turns_over,
                                (uintptr_t)mesh->choices};
    mr_piece piece = {.same_as = set->skinning == MR_SKIN_NONE
                                     ? mr_map_get(&state->pieces_by_source, source, sizeof source)
                                     : MR_NONE,
                      .name = mesh->node_name,
                      mesh->material,
                      shape->morph_bone,
                      shape->vertices->target_count,
                      set->bones[0],
                      MR_NONE,
                      mesh};
    if (piece.same_as == MR_NONE) {
        mr_part *part = &piece.part;
        *part = mr_take_part(model->arena, shape->vertices, set);
        if (part->index_count == 0)
            return;
        bool follows_one = part->skinning == MR_SKIN_NONE ||
                           (part->skinning == MR_SKIN_RIGID && part->bone_count == 1);
        if (!follows_one && !part->inverse_binds) {
            turns_over ^= mirrored; /* the mirror goes into the vertices */
            bind_at_rest(result, part);
        }
        if (turns_over)
            mr_turn_part_over(part);
        finish_surface(state, mesh, part);
        piece.bone = follows_one ? part->bones[0] : MR_NONE;
        piece.skin = follows_one || !part->inverse_binds ? MR_NONE : join_skin(state, part);
        const void *key =
            set->skinning == MR_SKIN_NONE ? mr_copy(model->arena, source, 1, sizeof source) : NULL;
        if (key)
            mr_map_put(model->arena, &state->pieces_by_source, key, sizeof source,
                       result->piece_count);
    }
    if (MR_APPEND(model->arena, result->pieces, result->piece_count))
        result->pieces[result->piece_count - 1] = piece;
}

/* A bone under a joint is a joint too, or importers would drop it from the armature. */
static void adopt_idle_bones(preparer *state)
{
    const marrow_model *model = state->job->model;
    mr_exchange *result = state->result;
    for (int at = 0; at < model->bone_count && mr_export_is_sound(state->job); at++) {
        int bone = model->bone_order[at], parent = model->bones[bone].parent;
        mat4s local = mr_transform_matrix(&model->bones[bone].rest), bone_from_parent;
        if (!result->is_joint[bone] && parent != MR_NONE && has_joint(state, parent) &&
            mr_invert(&local, &bone_from_parent))
            add_joint(
                state, bone,
                glms_mat4_mul(bone_from_parent, result->skins[result->skin_count - 1]
                                                    .inverse_binds[state->joints[parent].slot]));
    }
}

/* Even extras of our own have no place for user attributes, or for the data of textures, mesh nodes
 * and further models. */
static int count_lost_user_data(const marrow_model *model, bool holds_extras)
{
    int lost = 0, carried = 0;
    for (int at = 0; at < model->bone_count; at++)
        carried += model->bones[at].extras.user_data_count;
    for (const mr_mesh *mesh = model->meshes; mesh < model->meshes + model->mesh_count; mesh++) {
        const mr_shape *shape = &model->shapes[mesh->shape];
        carried += mesh->extras.user_data_count + shape->extras.user_data_count;
        lost += mr_has_attribute(shape->vertices, MR_USER0);
    }
    for (int at = 0; at < model->material_count; at++)
        carried += model->materials[at].extras.user_data_count;
    for (int at = 0; at < model->submodel_count; at++)
        *(at ? &lost : &carried) += model->submodels[at].extras.user_data_count;
    for (int at = 0; at < model->texture_count; at++)
        lost += model->textures[at].extras.user_data_count;
    for (int at = 0; at < model->mesh_node_count; at++)
        lost += model->mesh_nodes[at].extras.user_data_count;
    return holds_extras ? lost : lost + carried;
}

static void report_losses(const mr_export *job, int hidden_meshes, bool holds_extras)
{
    const marrow_model *model = job->model;
    int billboards = 0;
    for (int at = 0; at < model->bone_count; at++)
        billboards += model->bones[at].billboard != MR_BILLBOARD_OFF;
    if (billboards && holds_extras)
        mr_note(job->context, mr_model_place(model), "carried-billboards",
                "billboard modes are kept in extras (%d of them), so other programs show those "
                "bones as ordinary ones",
                billboards);
    const struct {
        int count;
        const char *code, *text;
    } losses[] = {
        {hidden_meshes, "dropped-hidden", "hidden meshes are left out"},
        {holds_extras ? 0 : billboards, "dropped-billboards",
         "billboard bones become ordinary ones"},
        {count_lost_user_data(model, holds_extras), "dropped-user-data",
         holds_extras ? "user attributes, and the user data of textures, mesh nodes and further "
                        "models, are left out"
                      : "user data and user attributes are left out"},
    };
    for (int at = 0; at < MR_COUNT(losses); at++)
        if (losses[at].count)
            mr_warn(job->context, mr_model_place(model), losses[at].code,
                    "%s (%d of them); keep the original file for those", losses[at].text,
                    losses[at].count);
}

static void find_switched_nodes(const marrow_model *model, bool *is_switched)
{
    for (const mr_clip *clip = model->clips; clip < model->clips + model->clip_count; clip++)
        for (int at = 0; at < clip->channel_count; at++)
            if (clip->channels[at].target.property == MR_ANIMATES_NODE_VISIBILITY)
                is_switched[clip->channels[at].target.item] = true;
}

static void bake_morphs(mr_export *job)
{
    marrow_pose *rest = job->model->weight_count ? mr_pose_in(job->arena, job->model) : NULL;
    for (int at = 0; rest && at < job->model->shape_count; at++) {
        const mr_vertices *morphed = mr_morph(job->arena, rest, &job->model->shapes[at]);
        job->model->shapes[at].vertices = morphed ? morphed : job->model->shapes[at].vertices;
    }
    if (rest && job->model->clip_count)
        mr_warn(job->context, mr_model_place(job->model), "dropped-morphs",
                "morph targets are baked at their rest weights; a .glb keeps them");
    else if (rest)
        mr_note(job->context, mr_model_place(job->model), "dropped-morphs",
                "morph targets are baked into the vertices");
}

bool mr_prepare_exchange(mr_export *job, unsigned traits, mr_exchange *exchange)
{
    marrow_model *model = job->model;
    if (!(traits & MR_HOLDS_LOOKS))
        mr_drop_variants(job->context, model);
    if (!(traits & (MR_HOLDS_MORPHS | MR_IS_POSED)))
        bake_morphs(job);
    int helpers = mr_standardize_skeleton(job->context, model);
    if (helpers)
        mr_note(job->context, mr_model_place(model), "helper-nodes",
                "%d helper node%s, named BONE_unscale, carry the Maya or Softimage scaling that "
                "this format lacks",
                helpers, mr_plural((size_t)helpers));
    if (traits & MR_HOLDS_LAMPS && mr_export_is_sound(job))
        mr_stage_on_bones(job->context, model);
    *exchange = (mr_exchange){
        .pbr_materials = MR_NEW(job->arena, mr_pbr, model->material_count),
        .material_names = MR_NEW(job->arena, const char *, model->material_count),
        .is_joint = MR_NEW(job->arena, bool, model->bone_count),
        .is_switched = MR_NEW(job->arena, bool, model->mesh_node_count),
        .placed = MR_NEW(job->arena, mr_placed_bone, model->bone_count),
    };
    preparer state = {job, exchange, MR_NEW(job->arena, mr_pbr, model->material_count),
                      .joints = MR_NEW(job->arena, struct joint, model->bone_count)};
    exchange->rest = mr_export_is_sound(job) ? mr_pose_in(job->arena, model) : NULL;
    if (!exchange->rest)
        return false;
    mr_place_bones(exchange->rest, NULL, exchange->placed);
    find_switched_nodes(model, exchange->is_switched);
    choose_pbr_materials(&state, traits);
    /* Any bone that is still invisible is written so, with its meshes. */
    memset(exchange->rest->invisible_bones, 0, (size_t)model->bone_count * sizeof(bool));
    if (mr_export_is_sound(job))
        mr_merge_twins(job, exchange, traits & MR_HOLDS_SIDES);
    int hidden = 0;
    for (int at = 0; at < model->mesh_count; at++) {
        const mr_mesh *mesh = &model->meshes[at];
        bool shown = mr_is_exported(exchange, at);
        hidden += !shown;
        for (int set = 0;
             shown && set < model->shapes[mesh->shape].set_count && mr_export_is_sound(job); set++)
            add_piece(&state, mesh, &model->shapes[mesh->shape].sets[set]);
    }
    adopt_idle_bones(&state);
    report_losses(job, hidden, traits & MR_HOLDS_EXTRAS);
    return mr_export_is_sound(job);
}
