/* Models, textures and lookup table sets as XML, in the best-attested spelling. */
#include "base/base64.h"
#include "formats/cmdl/cmdl.h"
#include "formats/cmdl/writer.h"

static const mr_extras no_extras;

static void open_document(mr_writer *writer, FILE *stream, const mr_extras *extras)
{
    *writer = (mr_writer){.stream = stream};
    fputs("<?xml version=\"1.0\" encoding=\"utf-8\"?>\n", stream);
    mr_open_item(writer, "NintendoWareIntermediateFile", extras);
    mr_open(writer, "GraphicsContentCtr");
    mr_write_string(writer, "Version", "1.3.0");
    mr_write_string(writer, "Namespace", "");
    mr_write_extras(writer, &no_extras);
}

static void close_to_depth(mr_writer *writer, int depth)
{
    while (writer->depth > depth)
        mr_close(writer);
    if (depth == 0)
        fputc('\n', writer->stream);
}

static void write_stream(mr_writer *writer, const mr_stream *stream)
{
    mr_open(writer, stream->index_bytes == 1 ? "UbyteIndexStreamCtr" : "UshortIndexStreamCtr");
    mr_write_attributes(writer, mr_stream_fields, stream);
    mr_write_int(writer, "Size", stream->index_count);
    mr_write_kept_children(writer);
    mr_begin_text(writer);
    mr_print_list(&writer->printer, mr_put_indices, stream->indices, (size_t)stream->index_count,
                  MR_NUMBER_ROOM);
    mr_close(writer);
}

static void write_set(mr_writer *writer, const mr_set *set, int first_bone)
{
    int depth = writer->depth;
    mr_open(writer, "PrimitiveSetCtr");
    mr_write_attributes(writer, mr_set_fields, set);
    mr_open(writer, "BoneIndexTable");
    for (int entry = 0; entry < set->bone_count; entry++) {
        mr_begin_text(writer);
        fprintf(writer->stream, "%s%d", entry ? " " : "", set->bones[entry] - first_bone);
    }
    mr_close(writer);
    mr_open(writer, "Primitives");
    for (int at = 0; at < set->stream_count; at++) {
        if (at == 0 || set->streams[at].primitive != set->streams[at - 1].primitive) {
            close_to_depth(writer, depth + 2);
            mr_open(writer, "PrimitiveCtr");
            mr_open(writer, "IndexStreams");
        }
        write_stream(writer, &set->streams[at]);
    }
    close_to_depth(writer, depth);
}

/* Other tools count on one vertex to a line. */
static char *put_floats(char *text, const void *list, size_t first, size_t end)
{
    const mr_attribute attribute = *(const mr_attribute *)list;
    const size_t components = (size_t)attribute.components,
                 most = attribute.constant ? 1 : MR_FLOATS_A_BLOCK / components;
    mr_float_block block;
    for (; first < end; first += most) {
        const float *numbers = mr_stored_numbers(&attribute, (uint32_t)first);
        const size_t count = MR_MIN(end - first, most) * components;
        mr_spell_floats(&block, numbers, count);
        for (size_t at = 0; at < count;) {
            char *line = text;
            for (size_t line_end = at + components; at < line_end; at++)
                text = mr_put_spelled(text, ' ', signbit(numbers[at]), &block, at);
            *line = '\n';
        }
    }
    return text;
}

static char *put_integers(char *text, const void *list, size_t first, size_t end)
{
    const mr_attribute attribute = *(const mr_attribute *)list;
    for (size_t vertex = first; vertex < end; vertex++) {
        const float *numbers = mr_stored_numbers(&attribute, (uint32_t)vertex);
        char *line = text;
        for (int at = 0; at < attribute.components; at++) {
            *text = ' ';
            text = mr_put_integer(text + 1, (int64_t)numbers[at]);
        }
        *line = '\n';
    }
    return text;
}

/* A constant is written out as a stream, since its own element's name is not attested. */
static void write_attribute(mr_writer *writer, const mr_vertices *vertices, mr_usage usage)
{
    static const char *const names[] = {"Vector1VertexStreamCtr", "Vector2VertexStreamCtr",
                                        "Vector3VertexStreamCtr", "Vector4VertexStreamCtr"};
    const mr_attribute *attribute = &vertices->attributes[usage];
    mr_open(writer, names[attribute->components - 1]);
    mr_write_string(writer, "Usage", mr_spell(mr_usage_words, (int)usage));
    mr_write_int(writer, "VertexSize", vertices->count);
    mr_write_attributes(writer, mr_vertex_stream_fields, attribute);
    mr_begin_text(writer);
    mr_print_list(&writer->printer,
                  attribute->storage == MR_STORE_FLOAT ? put_floats : put_integers, attribute,
                  (size_t)vertices->count, (size_t)attribute->components * MR_NUMBER_ROOM);
    fputc('\n', writer->stream);
    mr_close(writer);
}

static void write_shape(mr_writer *writer, const mr_shape *shape, int first_bone)
{
    mr_open_item(writer, "SeparateDataShapeCtr", &shape->extras);
    mr_write_extras(writer, &shape->extras);
    if (shape->stored_box.present)
        mr_write_element(writer, "OrientedBoundingBox", mr_box_fields, &shape->stored_box);
    mr_write_element(writer, "PositionOffset", mr_vector_fields, &shape->vertices->position_offset);
    mr_open(writer, "PrimitiveSets");
    for (int at = 0; at < shape->set_count; at++)
        write_set(writer, &shape->sets[at], first_bone);
    mr_close(writer);
    mr_open(writer, "VertexAttributes");
    for (mr_usage usage = 0; usage < MR_CONSOLE_USAGES; usage++)
        if (mr_has_attribute(shape->vertices, usage))
            write_attribute(writer, shape->vertices, usage);
    mr_close(writer);
    mr_close(writer);
}

/* Leaves the element open for further children. */
static void begin_item(mr_writer *writer, const mr_field *fields, const void *item,
                       const mr_extras *extras)
{
    mr_write_attributes(writer, fields, item);
    mr_write_extras(writer, extras);
    mr_write_children(writer, fields, item);
}

static void write_materials(mr_writer *writer, const marrow_model *model, mr_range range)
{
    mr_open(writer, "Materials");
    for (int at = range.first; at < range.first + range.count; at++) {
        const mr_material *material = &model->materials[at];
        mr_open_item(writer, "MaterialCtr", &material->extras);
        begin_item(writer, mr_material_fields, material, &material->extras);
        mr_close(writer);
    }
    mr_close(writer);
}

static void write_meshes(mr_writer *writer, const marrow_model *model, const mr_submodel *submodel)
{
    /* A reader takes a name for the first material that has it. */
    mr_range materials = submodel->materials;
    mr_map first_named = {0};
    for (int at = materials.first + materials.count; at-- > materials.first;)
        mr_map_put_name(model->arena, &first_named, model->materials[at].name, at);
    mr_open(writer, "Meshes");
    for (int at = 0; at < submodel->meshes.count; at++) {
        const mr_mesh *mesh = &model->meshes[submodel->meshes.first + at];
        mr_open_item(writer, "Mesh", &mesh->extras);
        begin_item(writer, mr_mesh_fields, mesh, &mesh->extras);
        mr_write_reference(writer, "SeparateShapeReference", "Shapes",
                           &(mr_reference){.index = mesh->shape - submodel->shapes.first});
        const char *name = model->materials[mesh->material].name;
        bool is_first = mr_map_get_name(&first_named, name) == mesh->material;
        mr_write_reference(
            writer, "MaterialReference", "Materials",
            &(mr_reference){is_first ? name : NULL, .index = mesh->material - materials.first});
        mr_close(writer);
    }
    mr_map_release(model->arena, &first_named);
    mr_close(writer);
    mr_open(writer, "MeshNodeVisibilities");
    for (int at = 0; at < submodel->mesh_nodes.count; at++) {
        const mr_mesh_node *node = &model->mesh_nodes[submodel->mesh_nodes.first + at];
        mr_open_item(writer, "MeshNodeVisibility", &node->extras);
        begin_item(writer, mr_mesh_node_fields, node, &node->extras);
        mr_close(writer);
    }
    mr_close(writer);
}

static void write_skeleton(mr_writer *writer, const marrow_model *model,
                           const mr_submodel *submodel)
{
    mr_range bones = submodel->bones;
    mr_open(writer, "Skeleton");
    mr_write_string(writer, "RootBoneName",
                    bones.count ? model->bones[model->bone_order[bones.first]].name : "");
    mr_write_attributes(writer, mr_skeleton_fields, submodel);
    mr_open(writer, "Bones");
    for (int at = bones.first; at < bones.first + bones.count; at++) {
        const mr_bone *bone = &model->bones[at];
        mr_open_item(writer, "Bone", &bone->extras);
        mr_write_string(writer, "Name", bone->name);
        mr_write_string(writer, "ParentBoneName",
                        bone->parent == MR_NONE ? "" : model->bones[bone->parent].name);
        begin_item(writer, mr_bone_fields, bone, &bone->extras);
        mr_close(writer);
    }
    mr_close(writer);
    mr_close(writer);
}

static void write_submodel(mr_writer *writer, const marrow_model *model,
                           const mr_submodel *submodel)
{
    mr_open_item(writer, submodel->skeletal ? "SkeletalModel" : "Model", &submodel->extras);
    begin_item(writer, mr_submodel_fields, submodel, &submodel->extras);
    mr_open(writer, "Shapes");
    for (int at = 0; at < submodel->shapes.count; at++)
        write_shape(writer, &model->shapes[submodel->shapes.first + at], submodel->bones.first);
    mr_close(writer);
    write_materials(writer, model, submodel->materials);
    write_meshes(writer, model, submodel);
    if (submodel->skeletal)
        write_skeleton(writer, model, submodel);
    mr_close(writer);
}

void mr_cmdl_write_models(mr_printer printer, const marrow_model *model)
{
    mr_writer writer;
    open_document(&writer, printer.stream, &model->extras);
    writer.printer = printer;
    int loose = mr_count_free_materials(model);
    if (loose)
        write_materials(&writer, model, (mr_range){0, loose});
    if (model->submodel_count)
        mr_open(&writer, "Models");
    for (int at = 0; at < model->submodel_count; at++)
        write_submodel(&writer, model, &model->submodels[at]);
    close_to_depth(&writer, 0);
}

void mr_cmdl_write_texture(FILE *stream, const mr_texture *texture)
{
    mr_writer writer;
    open_document(&writer, stream, &no_extras);
    mr_open(&writer, "Textures");
    mr_open_item(&writer, "ImageTextureCtr", &texture->extras);
    begin_item(&writer, mr_texture_fields, texture, &texture->extras);
    mr_open(&writer, "Images");
    for (int level = 0; level < texture->level_count; level++) {
        mr_open(&writer, "PixelBasedImageCtr");
        mr_begin_text(&writer);
        mr_base64_print(stream, texture->texels + mr_level_offset(texture, level),
                        mr_level_bytes(texture, level));
        mr_close(&writer);
    }
    close_to_depth(&writer, 0);
}

static void write_table(mr_writer *writer, const mr_table *table)
{
    int depth = writer->depth;
    mr_open(writer, "ImageLookupTableCtr");
    mr_write_attributes(writer, mr_table_fields, table);
    mr_open(writer, "CurveLookupTableCtr");
    mr_open(writer, "SegmentsFloatCurve");
    mr_write_attributes(writer, mr_curve_fields, &table->curve);
    mr_open(writer, "Segments");
    for (int at = 0; at < table->curve.segment_count; at++) {
        const mr_segment *segment = &table->curve.segments[at];
        const mr_segment_layout *layout = &mr_segment_layouts[segment->interpolation];
        mr_open(writer, layout->segment);
        mr_open(writer, "Keys");
        for (int index = 0; index < segment->key_count; index++) {
            const mr_key key = mr_key_of(segment, index, 0);
            mr_write_element(writer, layout->key, layout->key_fields, &key);
        }
        mr_close(writer);
        mr_close(writer);
    }
    close_to_depth(writer, depth);
}

void mr_cmdl_write_table_sets(FILE *stream, const mr_table_set *sets, int count)
{
    mr_writer writer;
    open_document(&writer, stream, &no_extras);
    mr_open(&writer, "LookupTableSetContents");
    int depth = writer.depth;
    for (const mr_table_set *set = sets; set < sets + count; set++) {
        mr_open_item(&writer, "LookupTableSetContentCtr", &set->extras);
        mr_write_string(&writer, "Name", set->name);
        mr_write_extras(&writer, &set->extras);
        mr_open(&writer, "LookupTableSet");
        mr_write_string(&writer, "Name", set->alias);
        mr_open(&writer, "Samplers");
        for (int at = 0; at < set->table_count; at++)
            write_table(&writer, &set->tables[at]);
        close_to_depth(&writer, depth);
    }
    close_to_depth(&writer, 0);
}
