/* A mesh: one interleaved buffer and then the fixed attributes, and a submesh for each set. */
#include "formats/bch/write_parts.h"
#include "formats/pica/packing.h"

/* ---- The vertex shader's switches ---- */

enum {
    SKINS_SMOOTHLY = 1 << 1,
    SKINS_RIGIDLY = 1 << 2,
    HAS_NORMALS = 1 << 3 | 1 << 15, /* shaders differ in which they read */
    HAS_HEMISPHERE_LIGHT = 1 << 5,
    HAS_OCCLUSION = 1 << 6,
    HAS_COLORS = 1 << 7,
    HAS_FOURTH_WEIGHT = 1 << 8,
    FIRST_TAKES_UVS = 1 << 9,
    HAS_VERTEX_LIGHTS = 1 << 12,
    USES_UNIT1 = 1 << 13,
    USES_UNIT2 = 1 << 14,
    SKINNING_SWITCHES = SKINS_SMOOTHLY | SKINS_RIGIDLY,
    MATERIAL_SWITCHES = HAS_HEMISPHERE_LIGHT | HAS_OCCLUSION | 7 * FIRST_TAKES_UVS |
                        HAS_VERTEX_LIGHTS | USES_UNIT1 | USES_UNIT2
};

static bool uses_unit(const mr_material *material, int unit)
{
    const mr_reference *texture = &material->mappers[unit].texture;
    return unit < material->mapper_count && (texture->name || texture->index != MR_NONE);
}

uint32_t mr_bch_switches_with(uint32_t switches, const mr_material *material)
{
    switches &= ~(uint32_t)MATERIAL_SWITCHES;
    for (int at = 0; at < material->coordinator_count; at++)
        switches |= (material->coordinators[at].mapping == MR_MAP_UV) * FIRST_TAKES_UVS << at;
    return switches | material->hemisphere_lit * HAS_HEMISPHERE_LIGHT |
           material->hemisphere_occlusion * HAS_OCCLUSION |
           material->vertex_lit * HAS_VERTEX_LIGHTS | uses_unit(material, 1) * USES_UNIT1 |
           uses_unit(material, 2) * USES_UNIT2;
}

static int skinning_of(const mr_set *set)
{
    return !mr_is_skinned(set)               ? MR_BCH_SKIN_NONE
           : set->skinning == MR_SKIN_SMOOTH ? MR_BCH_SKIN_SMOOTH
                                             : MR_BCH_SKIN_RIGID;
}

/* A game's own shader gives them other meanings, so its mesh keeps those that it had. */
static uint32_t switches_for(const mr_bch_writer *out, const mr_mesh *mesh, const mr_set *set)
{
    const mr_material *material = &out->draft.model->materials[mesh->material];
    const mr_vertices *vertices = out->draft.model->shapes[mesh->shape].vertices;
    const uint32_t skinning = (skinning_of(set) == MR_BCH_SKIN_SMOOTH) * SKINS_SMOOTHLY |
                              (skinning_of(set) == MR_BCH_SKIN_RIGID) * SKINS_RIGIDLY;
    mr_records former = mr_array(mr_bch_former(out, &mesh->extras), MR_BCH_MESH_SUBMESHES,
                                 MR_BCH_SUBMESH_SIZE, "submesh");
    if (material->shader.name && former.count) {
        int index = (int)(set - out->draft.model->shapes[mesh->shape].sets);
        mr_record submesh = mr_element_at(former, MR_MIN(index, former.count - 1));
        mr_bch_commands commands;
        mr_bch_run(submesh, MR_BCH_SUBMESH_COMMANDS, "list of commands", &commands);
        uint32_t old = commands.state.registers.values[MR_PICA_SWITCHES] & UINT16_MAX;
        return mr_u8(submesh, MR_BCH_SUBMESH_SKINNING) == skinning_of(set)
                   ? old
                   : (old & ~(uint32_t)SKINNING_SWITCHES) | skinning;
    }
    const mr_attribute *weights = &vertices->attributes[MR_BONE_WEIGHT];
    return mr_bch_switches_with(skinning | mr_has_attribute(vertices, MR_NORMAL) * HAS_NORMALS |
                                    mr_has_attribute(vertices, MR_VERTEX_COLOR) * HAS_COLORS |
                                    (weights->numbers && weights->components > 3) *
                                        HAS_FOURTH_WEIGHT,
                                material);
}

/* ---- Vertices ---- */

static bool has_scale(mr_usage usage)
{
    return usage != MR_BONE_INDEX && usage < MR_USER0;
}

static bool is_fixed(const mr_vertices *vertices, mr_usage usage)
{
    return vertices->attributes[usage].constant && usage != MR_POSITION;
}

/* No uniform scales a user's attribute, so its numbers become the values themselves. */
static void apply_scale(mr_arena *arena, mr_attribute *attribute, int vertex_count)
{
    size_t count = (size_t)vertex_count * (size_t)attribute->components;
    float *numbers = MR_NEW(arena, float, count);
    for (size_t at = 0; numbers && at < count; at++)
        numbers[at] = attribute->numbers[at] * attribute->scale;
    if (numbers)
        *attribute = (mr_attribute){numbers, attribute->components, false, 1, MR_STORE_FLOAT};
}

/* The widest come first, so that no reader has a gap to agree on. Returns how many are fed. */
static int choose_slots(mr_arena *arena, mr_vertices *vertices, mr_pica_vertex_format *format)
{
    mr_storage storages[MR_PICA_SLOTS] = {0};
    for (mr_usage usage = 0; usage < MR_BCH_USAGES; usage++) {
        mr_attribute *attribute = &vertices->attributes[usage];
        if (attribute->numbers && usage >= MR_USER0 && attribute->scale != 1 &&
            !attribute->constant)
            apply_scale(arena, attribute, vertices->count);
        if (attribute->numbers)
            storages[usage] = mr_pica_storage_for(attribute, vertices->count);
    }
    for (int width = sizeof(float); width; width /= 2)
        for (mr_usage usage = 0; usage < MR_BCH_USAGES; usage++)
            if (mr_has_attribute(vertices, usage) && !is_fixed(vertices, usage) &&
                mr_facts_of_storage(storages[usage]).bytes == width)
                format->slots[format->slot_count++] =
                    (mr_pica_slot){usage, false, 0, storages[usage],
                                   MR_MIN(vertices->attributes[usage].components, 4)};
    int fed = format->slot_count;
    for (mr_usage usage = 0; usage < MR_BCH_USAGES; usage++)
        if (mr_has_attribute(vertices, usage) && is_fixed(vertices, usage))
            format->slots[format->slot_count++] = (mr_pica_slot){usage, true, MR_NONE};
    return fed;
}

static void add_fixed(mr_bch_writer *out, int slot, vec4s value)
{
    uint32_t words[1 + MR_PICA_PACKED_WORDS] = {(uint32_t)slot};
    out->draft.overflows |= !mr_pica_pack_vector(value.raw, words + 1);
    mr_bch_add_command(out, mr_pica_successive(MR_PICA_FIXED_SELECTOR, MR_COUNT(words)), words);
}

static vec4s fixed_value(const mr_vertices *vertices, mr_usage usage)
{
    const mr_attribute *attribute = &vertices->attributes[usage];
    vec4s value = mr_vertex_value(vertices, usage, 0);
    for (int at = 0; usage == MR_BONE_INDEX && at < 4; at++)
        value.raw[at] = (float)mr_table_entry(attribute, 0, at);
    if (attribute->components < 4 && usage != MR_VERTEX_COLOR && usage < MR_USER0)
        value.w = 0;
    return value;
}

static void add_scales(mr_bch_writer *out, const mr_vertices *vertices)
{
    vec4s offset = glms_vec4(vertices->position_offset, 0), scales[MR_BCH_SCALE_COUNT / 4];
    int count = 0;
    for (mr_usage usage = 0; usage < MR_USER0; usage++) {
        if (!has_scale(usage))
            continue;
        scales[count / 4].raw[count % 4] =
            !mr_has_attribute(vertices, usage)
                ? (float)(usage == MR_VERTEX_COLOR || usage == MR_BONE_WEIGHT)
            : is_fixed(vertices, usage) ? 1
                                        : vertices->attributes[usage].scale;
        count++;
    }
    out->draft.overflows |=
        !mr_are_finite(offset.raw, 4) || !mr_are_finite(scales->raw, MR_BCH_SCALE_COUNT);
    mr_bch_add_uniforms(out, MR_BCH_UNIFORM_POSITION_OFFSET, &offset, 1);
    mr_bch_add_uniforms(out, MR_BCH_UNIFORM_SCALES, scales, MR_COUNT(scales));
}

static void write_set_up(mr_bch_writer *out, size_t field, const mr_vertices *vertices,
                         const mr_pica_vertex_format *format, mr_bytes buffer, mr_record former)
{
    enum { FIRST_BUFFER_END = MR_PICA_BUFFERS + MR_PICA_BUFFER_REGISTERS };
    mr_pica_registers registers = {0};
    mr_pica_encode_vertex_format(format, &registers);
    size_t list = mr_bch_begin_commands(out);
    mr_bch_add_register(out, &registers, MR_PICA_SHADER_INPUTS, MR_PICA_ALL_BYTES & ~MR_PICA_BYTE2);
    mr_bch_add_register(out, &registers, MR_PICA_LAST_SLOT, MR_PICA_BYTE0);
    mr_bch_add_register(out, &registers, MR_PICA_SLOT_USAGES, MR_PICA_ALL_BYTES);
    mr_bch_add_register(out, &registers, MR_PICA_SLOT_USAGES + 1, MR_PICA_ALL_BYTES);
    size_t command = mr_bch_add_command(
        out, mr_pica_successive(MR_PICA_BASE_ADDRESS, FIRST_BUFFER_END - MR_PICA_BASE_ADDRESS),
        &registers.values[MR_PICA_BASE_ADDRESS]);
    mr_bch_set_link(out, command, MR_BCH_TO_BASE_ADDRESS, 0);
    mr_bch_set_geometry(out, command + mr_pica_value_offset(MR_PICA_BUFFERS - MR_PICA_BASE_ADDRESS),
                        MR_BCH_TO_VERTICES, buffer);
    for (int slot = 0; slot < format->slot_count; slot++)
        if (format->slots[slot].is_fixed)
            add_fixed(out, slot, fixed_value(vertices, format->slots[slot].usage));
    add_scales(out, vertices);
    if (former.kind) {
        mr_bch_commands commands;
        mr_bch_run(former, MR_BCH_MESH_SET_UP, "mesh's set-up", &commands);
        mr_bch_add_other_uniforms(out, &commands.state, MR_BCH_UNIFORM_POSITION_OFFSET,
                                  MR_BCH_UNIFORM_SCALES + MR_BCH_SCALE_COUNT / 4 - 1);
    }
    mr_bch_end_commands(out, field, list);
}

static void write_undoing(mr_bch_writer *out, size_t field, const mr_pica_vertex_format *format)
{
    size_t list = mr_bch_begin_commands(out);
    mr_bch_add_command(out, mr_pica_successive(MR_PICA_BUFFERS, MR_PICA_BUFFER_REGISTERS),
                       (const uint32_t[MR_PICA_BUFFER_REGISTERS]){0});
    for (int at = 1; at < MR_PICA_SLOTS; at++) {
        mr_bch_add_write(out, mr_pica_buffer_start(at) + MR_PICA_BUFFER_SIZES, MR_PICA_ALL_BYTES,
                         0);
        if (at < format->slot_count && format->slots[at].is_fixed)
            add_fixed(out, at, glms_vec4_zero());
    }
    mr_bch_end_commands(out, field, list);
}

/* ---- Triangles ---- */

static bool has_triangles(const mr_set *set)
{
    mr_triangle_walk walk = {.set = set};
    return mr_corners_in(set) == 3 && mr_next_triangle(&walk);
}

bool mr_bch_has_triangles(const mr_shape *shape)
{
    for (int at = 0; at < shape->set_count; at++)
        if (has_triangles(&shape->sets[at]))
            return true;
    return false;
}

/* Other programs draw only plain lists, so strips and fans become those. */
static mr_bytes pack_triangles(mr_arena *arena, const mr_set *set, size_t *width)
{
    uint32_t *indices = NULL;
    size_t count = 0;
    for (mr_triangle_walk walk = {.set = set};
         mr_next_triangle(&walk) && MR_RESERVE(arena, indices, count + 3); count += 3)
        memcpy(indices + count, walk.corners, sizeof walk.corners);
    mr_bytes packed = mr_pica_pack_indices(arena, indices, count, width);
    mr_release(arena, indices);
    return packed;
}

static void write_drawing(mr_bch_writer *out, size_t field, const mr_set *set, uint32_t switches)
{
    enum { USUAL_SWITCHES = 0x7FFF0000 };
    size_t width = 1;
    mr_bytes indices = pack_triangles(out->draft.arena, set, &width);
    size_t list = mr_bch_begin_commands(out);
    mr_bch_add_write(out, MR_PICA_SWITCHES, MR_PICA_ALL_BYTES, USUAL_SWITCHES | switches);
    mr_bch_add_write(out, MR_PICA_RESTART, MR_PICA_ALL_BYTES, 1);
    mr_bch_set_geometry(out, mr_bch_add_write(out, MR_PICA_INDICES, MR_PICA_ALL_BYTES, 0),
                        width == 1 ? MR_BCH_TO_NARROW_INDICES : MR_BCH_TO_WIDE_INDICES, indices);
    mr_bch_add_write(out, MR_PICA_INDEX_COUNT, MR_PICA_ALL_BYTES, (uint32_t)(indices.size / width));
    mr_bch_add_write(out, MR_PICA_IS_CONFIGURING, MR_PICA_BYTE0, false);
    mr_bch_add_write(out, MR_PICA_DRAW_INDEXED, MR_PICA_ALL_BYTES, 1);
    mr_bch_add_write(out, MR_PICA_IS_CONFIGURING, MR_PICA_BYTE0, true);
    mr_bch_add_write(out, MR_PICA_FORGET_VERTICES, MR_PICA_ALL_BYTES, 1);
    for (int time = 0; time < 2; time++)
        mr_bch_add_write(out, MR_PICA_PRIMITIVE, MR_PICA_BYTE3, 0);
    mr_bch_end_commands(out, field, list);
}

static void write_submesh(mr_bch_writer *out, size_t at, const mr_mesh *mesh, const mr_set *set)
{
    const marrow_model *model = out->draft.model;
    const mr_range skeleton = model->submodels[model->shapes[mesh->shape].submodel].bones;
    const int count = MR_MIN(set->bone_count, MR_BCH_MOST_TABLE_BONES);
    out->draft.is_overfull |= count < set->bone_count;
    mr_set_byte(&out->draft, at + MR_BCH_SUBMESH_SKINNING, (uint8_t)skinning_of(set));
    mr_bch_set_count(out, at + MR_BCH_SUBMESH_BONE_COUNT, count);
    for (int entry = 0; entry < count; entry++)
        mr_bch_set_count(out, at + MR_BCH_SUBMESH_BONES + sizeof(uint16_t) * (size_t)entry,
                         set->bones[entry] - skeleton.first);
    write_drawing(out, at + MR_BCH_SUBMESH_COMMANDS, set, switches_for(out, mesh, set));
}

static void write_submeshes(mr_bch_writer *out, size_t at, const mr_mesh *mesh)
{
    const mr_shape *shape = &out->draft.model->shapes[mesh->shape];
    const mr_set *end = shape->sets + shape->set_count;
    size_t count = 0, smooth = 0;
    for (const mr_set *set = shape->sets; set < end; set++) {
        count += has_triangles(set);
        smooth += has_triangles(set) && skinning_of(set) == MR_BCH_SKIN_SMOOTH;
    }
    mr_set_byte(&out->draft, at + MR_BCH_MESH_FLAGS,
                smooth == 0       ? MR_BCH_MESH_NONE_SMOOTH
                : smooth == count ? MR_BCH_MESH_ALL_SMOOTH
                                  : 0);
    size_t next = mr_bch_new_array(out, at + MR_BCH_MESH_SUBMESHES, count, MR_BCH_SUBMESH_SIZE);
    for (const mr_set *set = shape->sets; set < end; set++) {
        if (has_triangles(set)) {
            write_submesh(out, next, mesh, set);
            next += MR_BCH_SUBMESH_SIZE;
        }
    }
}

/* ---- The mesh ---- */

/* A BCH has no shapes, so the user data of the mesh's own follows its own. */
static void write_metadata(mr_bch_writer *out, size_t field, const mr_mesh *mesh,
                           const mr_oriented_box *box)
{
    const mr_extras *own = &mesh->extras, *other = &out->draft.model->shapes[mesh->shape].extras;
    mr_extras both = {.user_data_count = own->user_data_count + other->user_data_count};
    both.user_data = MR_NEW(out->draft.arena, mr_datum, both.user_data_count + 1);
    if (!both.user_data)
        return;
    for (int at = 0; at < both.user_data_count; at++)
        both.user_data[at] = at < own->user_data_count
                                 ? own->user_data[at]
                                 : other->user_data[at - own->user_data_count];
    mr_bch_set_mesh_metadata(out, field, &both, box);
    mr_release(out->draft.arena, both.user_data);
}

void mr_bch_fill_geometry(mr_bch_writer *out, size_t at, const mr_mesh *mesh, const mr_rest *rest)
{
    const mr_shape *shape = &out->draft.model->shapes[mesh->shape];
    mr_vertices vertices = *shape->vertices;
    mr_pica_vertex_format format = {0};
    int fed = choose_slots(out->draft.arena, &vertices, &format);
    write_set_up(out, at + MR_BCH_MESH_SET_UP, &vertices, &format,
                 mr_pica_pack_vertices(out->draft.arena, &vertices, format.slots, fed),
                 mr_bch_former(out, &mesh->extras));
    write_submeshes(out, at, mesh);
    write_undoing(out, at + MR_BCH_MESH_UNDOING, &format);
    const mr_oriented_box box = mr_box_of_shape(shape, rest->placed);
    mr_set_floats(&out->draft, at + MR_BCH_MESH_CENTER, box.center.raw, sizeof(vec3));
    write_metadata(out, at + MR_BCH_MESH_METADATA, mesh, &box);
}

void mr_bch_describe_mesh(mr_bch_writer *out, size_t at, size_t owner, const mr_submodel *submodel,
                          const mr_mesh *mesh)
{
    mr_bch_set_count(out, at + MR_BCH_MESH_MATERIAL, mesh->material - submodel->materials.first);
    mr_bch_set_count(out, at + MR_BCH_MESH_NODE,
                     !mesh->visible          ? submodel->mesh_nodes.count
                     : mesh->node == MR_NONE ? MR_BCH_NO_MESH_NODE
                                             : mesh->node - submodel->mesh_nodes.first);
    mr_set_byte(&out->draft, at + MR_BCH_MESH_PRIORITY,
                (uint8_t)MR_CLAMP(mesh->priority, 0, UINT8_MAX));
    mr_set_byte(&out->draft, at + MR_BCH_MESH_LAYER,
                (uint8_t)mr_bch_layer_of(out->draft.model, mesh));
    mr_bch_set_pointer(out, at + MR_BCH_MESH_OWNER, owner);
}
