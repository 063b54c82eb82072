/* The tree for programs. Items are made and written one at a time, a line each. */
#include "base/json.h"
#include "formats/bch/bch.h"
#include "model/staging.h"
#include "model/words.h"
#include "pose/skin.h"
#include "report/outline.h"

static json_t *describe_datum(const mr_datum *datum)
{
    json_t *values = json_array();
    for (int at = 0; at < datum->value_count; at++) {
        mr_datum_value value = datum->values[at];
        mr_json_append(&values, datum->kind == MR_DATUM_STRINGS  ? mr_json_text(value.string)
                                : datum->kind == MR_DATUM_FLOATS ? mr_json_float(value.number)
                                                                 : json_integer(value.integer));
    }
    return json_pack("{so so}", "key", mr_json_text(datum->key), "values", values);
}

static json_t *with_user_data(json_t *item, const mr_extras *extras)
{
    if (extras->user_data_count == 0)
        return item;
    json_t *data = json_array();
    for (int at = 0; at < extras->user_data_count; at++)
        mr_json_append(&data, describe_datum(&extras->user_data[at]));
    mr_json_set(&item, "user_data", data);
    return item;
}

static json_t *describe_submodel(const mr_outline *outline, int index)
{
    const mr_submodel *submodel = &outline->model->submodels[index];
    return with_user_data(
        json_pack("{so ss si si}", "name", mr_json_text(submodel->name), "scaling",
                  mr_spell(mr_scaling_rule_words, (int)submodel->scaling_rule), "bones",
                  submodel->bones.count, "shapes", submodel->shapes.count),
        &submodel->extras);
}

static json_t *describe_bone(const mr_outline *outline, int index)
{
    const mr_bone *bones = outline->model->bones, *bone = &bones[index];
    float world[12];
    for (int at = 0; at < 12; at++)
        world[at] = outline->placed[index].world_from_bone.raw[at % 4][at / 4];
    return with_user_data(
        json_pack("{so so so ss}", "name", mr_json_text(bone->name), "parent",
                  mr_json_text(bone->parent == MR_NONE ? NULL : bones[bone->parent].name), "world",
                  mr_json_floats(world, 12), "billboard",
                  mr_spell(mr_billboard_words, (int)bone->billboard)),
        &bone->extras);
}

static json_t *describe_shape(const mr_outline *outline, int index)
{
    const mr_shape *shape = &outline->model->shapes[index];
    json_t *sets = json_array();
    for (int at = 0; at < shape->set_count; at++) {
        const mr_set *set = &shape->sets[at];
        json_t *bones = json_array();
        for (int entry = 0; entry < set->bone_count; entry++)
            mr_json_append(&bones, mr_json_text(outline->model->bones[set->bones[entry]].name));
        mr_json_append(&sets, json_pack("{ss so}", "skinning", mr_skinning_label(set->skinning),
                                        "bones", bones));
    }
    json_t *item = json_pack("{si sI so}", "vertices", shape->vertices->count, "triangles",
                             (json_int_t)outline->shape_triangles[index], "sets", sets);
    if (shape->vertices->target_count == 0)
        return item;
    json_t *names = json_array();
    for (int at = 0; at < shape->vertices->target_count; at++)
        mr_json_append(&names, mr_json_text(shape->vertices->targets[at].name));
    mr_json_set(&item, "morph_targets", names);
    return item;
}

/* As it is when every bone that could move it is hidden. */
static bool is_hidden_by_bones(const marrow_pose *pose, const mr_shape *shape)
{
    for (int at = 0; at < shape->set_count; at++) {
        const mr_set *set = &shape->sets[at];
        int entries = set->skinning == MR_SKIN_NONE ? 1 : MR_MAX(set->bone_count, 1);
        for (int entry = 0; entry < entries; entry++)
            if (!mr_entry_is_hidden(pose, set, entry))
                return false;
    }
    return shape->set_count > 0;
}

static json_t *describe_choices(const marrow_model *model, const mr_mesh *mesh)
{
    json_t *choices = json_array();
    for (int at = 0; at < mesh->choice_count; at++)
        mr_json_append(&choices,
                       json_pack("{so so}", "variant",
                                 mr_json_text(model->variants[mesh->choices[at].variant]),
                                 "material",
                                 mr_json_text(model->materials[mesh->choices[at].material].name)));
    return choices;
}

static json_t *describe_mesh(const mr_outline *outline, int index)
{
    const marrow_model *model = outline->model;
    const mr_mesh *mesh = &model->meshes[index];
    bool visible = mr_mesh_is_shown(outline->pose, index) &&
                   !is_hidden_by_bones(outline->pose, &model->shapes[mesh->shape]);
    json_t *item =
        json_pack("{si so sb so si}", "shape", mesh->shape, "material",
                  mr_json_text(model->materials[mesh->material].name), "visible", visible, "node",
                  mr_json_text(mesh->node_name), "priority", mesh->priority);
    if (mesh->choice_count)
        mr_json_set(&item, "variants", describe_choices(model, mesh));
    return with_user_data(item, &mesh->extras);
}

static json_t *describe_variant(const mr_outline *outline, int index)
{
    return json_pack("{so}", "name", mr_json_text(outline->model->variants[index]));
}

static json_t *describe_material(const mr_outline *outline, int index)
{
    const mr_material *material = &outline->model->materials[index];
    json_t *textures = json_array();
    for (int unit = 0; unit < material->mapper_count; unit++) {
        const mr_reference *texture = &material->mappers[unit].texture;
        mr_json_append(&textures,
                       mr_json_text(texture->index == MR_NONE
                                        ? texture->name
                                        : outline->model->textures[texture->index].name));
    }
    json_t *item = json_pack("{so si so}", "name", mr_json_text(material->name), "layer",
                             material->layer, "textures", textures);
    if (material->pbr)
        mr_json_set(&item, "surface", mr_describe_surface(outline->model, material->pbr));
    return with_user_data(item, &material->extras);
}

static json_t *describe_texture(const mr_outline *outline, int index)
{
    const mr_texture *texture = &outline->model->textures[index];
    return json_pack("{so si si ss si}", "name", mr_json_text(texture->name), "width",
                     texture->width, "height", texture->height, "format",
                     mr_texel_format_name(texture->format), "levels", texture->level_count);
}

static json_t *describe_table_set(const mr_outline *outline, int index)
{
    const mr_table_set *set = &outline->model->table_sets[index];
    json_t *tables = json_array();
    for (int at = 0; at < set->table_count; at++)
        mr_json_append(&tables, mr_json_text(set->tables[at].name));
    return with_user_data(json_pack("{so so}", "name", mr_json_text(set->name), "tables", tables),
                          &set->extras);
}

static json_t *describe_light(const mr_outline *outline, int index)
{
    if (index < outline->model->lamp_count)
        return mr_describe_lamp(outline, index);
    mr_listed_light light = {0};
    mr_light_at(outline->model, index - outline->model->lamp_count, &light);
    json_t *item = json_pack("{so ss ss so}", "name", mr_json_text(light.name), "lighting",
                             light.lighting, "kind", light.kind, "set",
                             light.set == MR_NONE ? json_null() : json_integer(light.set));
    if (outline->model->light_count == 0)
        return item;
    mr_json_set(&item, "visible", json_boolean(!light.is_off));
    return with_user_data(item, &outline->model->lights[index - outline->model->lamp_count].extras);
}

static json_t *describe_camera(const mr_outline *outline, int index)
{
    const mr_file_camera *camera = &outline->model->cameras[index];
    json_t *item =
        json_pack("{so ss so so so}", "name", mr_json_text(camera->name), "projection",
                  mr_lens_label(camera->lens), "position",
                  mr_json_floats(mr_camera_stance(camera, outline->placed).position.raw, 3), "near",
                  mr_json_float(camera->near), "far", mr_json_float(camera->far));
    mr_describe_aim(outline, camera, &item);
    return with_user_data(item, &camera->extras);
}

static json_t *describe_fog(const mr_outline *outline, int index)
{
    const mr_fog *fog = &outline->model->fogs[index];
    return with_user_data(mr_describe_fog(fog), &fog->extras);
}

static json_t *describe_scene(const mr_outline *outline, int index)
{
    const mr_file_scene *scene = &outline->model->scenes[index];
    return with_user_data(mr_describe_scene(scene), &scene->extras);
}

static json_t *describe_clip(const mr_outline *outline, int index)
{
    const mr_clip *clip = &outline->model->clips[index];
    return json_pack("{so so}", "name", mr_json_text(clip->name), "seconds",
                     mr_json_float(clip->seconds));
}

static json_t *describe_bounds(const mr_box *bounds)
{
    if (mr_box_is_empty(bounds))
        return json_null();
    return json_pack("{so so}", "min", mr_json_floats(bounds->min.raw, 3), "max",
                     mr_json_floats(bounds->max.raw, 3));
}

/* A failed write is the stream's to report. */
static bool write_value(FILE *stream, const char *before, json_t *value)
{
    fputs(before, stream);
    bool written = value && (mr_json_print(value, stream, MR_JSON_STYLE) || ferror(stream));
    json_decref(value);
    return written;
}

bool mr_write_tree_json(FILE *stream, mr_outline *outline)
{
    const marrow_model *model = outline->model;
    int light_count = 0;
    while (mr_light_at(model, light_count, &(mr_listed_light){0}))
        light_count++;
    const struct {
        const char *key;
        int count;
        json_t *(*describe)(const mr_outline *outline, int index);
    } lists[] = {
        {"models", model->submodel_count, describe_submodel},
        {"bones", model->bone_count, describe_bone},
        {"shapes", model->shape_count, describe_shape},
        {"meshes", model->mesh_count, describe_mesh},
        {"materials", model->material_count, describe_material},
        {"variants", model->variant_count, describe_variant},
        {"textures", model->texture_count, describe_texture},
        {"lookup_tables", model->table_set_count, describe_table_set},
        {"lights", model->lamp_count + light_count, describe_light},
        {"cameras", model->camera_count, describe_camera},
        {"fogs", model->fog_count, describe_fog},
        {"scenes", model->scene_count, describe_scene},
        {"clips", model->clip_count, describe_clip},
    };
    bool written = write_value(stream, "{\"name\": ", mr_json_text(mr_model_name(model)));
    for (int list = 0; list < MR_COUNT(lists); list++) {
        fprintf(stream, ",\n \"%s\": [", lists[list].key);
        for (int at = 0; at < lists[list].count && written; at++)
            written = write_value(stream, at ? ",\n  " : "\n  ", lists[list].describe(outline, at));
        fputc(']', stream);
    }
    written = written && write_value(stream, ",\n \"bounds\": ", describe_bounds(&outline->bounds));
    if (written && mr_bch_version_of(model) != MR_NONE)
        written = write_value(
            stream, ",\n \"bch\": ", json_pack("{si}", "version", mr_bch_version_of(model)));
    if (written && model->banner)
        written = write_value(stream, ",\n \"banner\": ", mr_describe_banner(outline));
    if (written && model->sound)
        written = write_value(stream, ",\n \"sound\": ", mr_describe_sound(outline));
    if (written && model->icon)
        written = write_value(stream, ",\n \"icon\": ", mr_describe_icon(outline));
    fputs("}\n", stream);
    return written;
}
