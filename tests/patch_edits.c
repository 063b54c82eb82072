#include "patch_edits.h"

#include "model/check.h"

const char *real_cgfx(int index)
{
    static const char *const names[REAL_CGFX_COUNT] = {
        "3dio", "bootntr-fonzd", "bootntr",    "craftus",
        "fbi",  "mgba",          "sliderpong", "universal-updater"};
    return shared_path(text_of("cgfx/%s.cgfx", names[index]));
}

const char *compiled_lamp(const char *flags)
{
    write_text("lamp.cmdl", lamp());
    assert_runs(run("marrow convert lamp.cmdl %s -o lamp.cgfx", flags));
    return "lamp.cgfx";
}

static void record(marrow_model *model, mr_model_edit_kind kind, int item)
{
    mr_record_edit(model->arena, &model->origin, (mr_model_edit){kind, item});
}

void stretch_shape(marrow_model *model, int shape, float factor)
{
    mr_vertices *vertices =
        mr_copy(model->arena, model->shapes[shape].vertices, 1, sizeof *vertices);
    vertices->attributes[MR_POSITION].scale *= factor;
    model->shapes[shape].vertices = vertices;
    record(model, MR_EDITED_GEOMETRY, model->shapes[shape].submodel);
}

void add_part(marrow_model *model, const char *name, int triangles)
{
    mr_range bones = model->submodels[model->submodel_count - 1].bones;
    mr_add_bone(model, name, bones.count ? bones.first : MR_NONE)->rest.translate.z = 3;
    mr_order_bones(context, model);
    stage set = {model};
    mr_material *material = add_paint(&set, bytes(255, 255, 255, 255));
    material->name = name;
    add_flat_texture(&set, material, bytes(0, 255, 0, 255))->name = name;
    material->mappers->texture.name = name;
    mr_shape_builder builder = {model};
    for (uint32_t at = 0; at < 3 * (uint32_t)triangles; at++)
        mr_add_vertex(&builder, &(mr_vertex){mr_vec3((float)at, at % 3 == 2, 0)});
    for (uint32_t at = 0; at < 3 * (uint32_t)triangles; at += 3)
        mr_add_triangle(&builder, at, at + 1, at + 2);
    int shape = mr_finish_shape(&builder, MR_SKIN_NONE, &(int){model->bone_count - 1}, 1);
    mr_add_mesh_node(model, name);
    mr_add_mesh(model, shape, model->material_count - 1)->node = model->mesh_node_count - 1;
    record(model, MR_EDITED_GEOMETRY, model->submodel_count - 1);
    record(model, MR_EDITED_TEXTURE, model->texture_count - 1);
}

void remove_last_mesh(marrow_model *model)
{
    mr_submodel *last = &model->submodels[model->submodel_count - 1];
    last->meshes.count--;
    last->shapes.count--;
    model->mesh_count--;
    model->shape_count--;
    record(model, MR_EDITED_GEOMETRY, model->submodel_count - 1);
}

void toggle_loops(marrow_model *model, int clip)
{
    for (mr_part_kind part = 0; part < MR_MODEL_PARTS; part++)
        model->clips[clip].parts[part].loops ^= true;
    record(model, MR_EDITED_CLIP, clip);
}

cgfx_audit patch_to(const marrow_model *model, const char *path)
{
    marrow_context_clear_messages(context);
    marrow_context_allow_replacing_inputs(context, true);
    marrow_status status = marrow_convert(context, pose_of(model), NULL, path);
    ck_assert_msg(status == MARROW_OK && find_message("patched"), "%.2000s", all_messages());
    return audit_cgfx(path);
}
