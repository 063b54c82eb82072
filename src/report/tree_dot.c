/* The tree for Graphviz. Nodes are named by number, so a file's names appear only in labels. */
#include "base/text.h"
#include "pose/player.h"
#include "report/outline.h"

enum { MOST_ARROWS_BETWEEN_TWO = 8 };

/* Graphviz reads backslash escapes and HTML entities even in a quoted label. */
static void print_label(FILE *stream, const char *name)
{
    char printable[512];
    for (const char *at = mr_printable(printable, sizeof printable, name); *at; at++) {
        if (*at == '"' || *at == '\\')
            fputc('\\', stream);
        fputc(*at, stream);
        if (*at == '&')
            fputs("amp;", stream);
    }
}

static void print_node(FILE *stream, const char *kind, int index, const char *name,
                       const char *style)
{
    fprintf(stream, "  %s%d [label=\"", kind, index);
    print_label(stream, name);
    fprintf(stream, "\", %s];\n", style);
}

static void print_owner(FILE *stream, int bone, int submodel)
{
    fprintf(stream, "  %s%d -> ", bone == MR_NONE ? "model" : "bone",
            bone == MR_NONE ? submodel : bone);
}

static void print_shapes(FILE *stream, const mr_outline *outline)
{
    const marrow_model *model = outline->model;
    for (int at = 0; at < model->shape_count; at++)
        fprintf(
            stream,
            "  shape%d [label=\"shape %d\\n%zu triangle%s\", shape=box, fillcolor=lightblue];\n",
            at, at, outline->shape_triangles[at], mr_plural(outline->shape_triangles[at]));
    for (int at = 0; at < outline->attachment_count; at++) {
        const mr_attachment *part = &outline->attachments[at];
        print_owner(stream, part->bone, model->shapes[part->shape].submodel);
        fprintf(stream, "shape%d [color=steelblue%s];\n", part->shape,
                part->skinning == MR_SKIN_NONE ? "" : ", style=dashed");
    }
    for (int at = 0; at < model->mesh_count; at++)
        fprintf(stream, "  shape%d -> material%d [color=gray50%s];\n", model->meshes[at].shape,
                model->meshes[at].material,
                mr_mesh_is_shown(outline->pose, at) ? "" : ", style=dotted");
}

static bool print_chart(FILE *stream, mr_outline *outline)
{
    mr_chart chart = {0};
    if (!outline->pose->source->script->calls->chart(outline->arena, outline->pose, &chart))
        return false;
    for (int at = 0; at < chart.node_count; at++) {
        const struct mr_chart_node *node = &chart.nodes[at];
        fprintf(stream, "  model%d [label=\"", at);
        print_label(stream, node->name);
        if (node->primitives)
            fprintf(stream, "\\n%d primitive%s", node->primitives,
                    mr_plural((size_t)node->primitives));
        fprintf(stream, "%s\", shape=box, fillcolor=%s];\n", node->has_logic ? "\\nlogic" : "",
                node->primitives ? "lightblue" : "ivory");
    }
    for (int at = 0; at < chart.arrow_count; at++) {
        const struct mr_chart_arrow *arrow = &chart.arrows[at];
        if (arrow->uses > MOST_ARROWS_BETWEEN_TWO)
            fprintf(stream, "  model%d -> model%d [label=\"%d times\"];\n", arrow->from, arrow->to,
                    arrow->uses);
        for (int use = 0; arrow->uses <= MOST_ARROWS_BETWEEN_TWO && use < arrow->uses; use++)
            fprintf(stream, "  model%d -> model%d;\n", arrow->from, arrow->to);
    }
    return true;
}

static bool print_model(FILE *stream, mr_outline *outline)
{
    const marrow_model *model = outline->model;
    if (!mr_outline_attachments(outline))
        return false;
    for (int at = 0; at < model->submodel_count; at++)
        print_node(stream, "model", at, model->submodels[at].name, "shape=folder, fillcolor=white");
    for (int at = 0; at < model->bone_count; at++) {
        print_node(stream, "bone", at, model->bones[at].name, "fillcolor=ivory");
        print_owner(stream, model->bones[at].parent, model->bones[at].submodel);
        fprintf(stream, "bone%d;\n", at);
    }
    print_shapes(stream, outline);
    for (int at = 0; at < model->material_count; at++) {
        const mr_material *material = &model->materials[at];
        print_node(stream, "material", at, material->name, "shape=hexagon, fillcolor=wheat");
        for (int unit = 0; unit < material->mapper_count; unit++)
            if (material->mappers[unit].texture.index != MR_NONE)
                fprintf(stream, "  material%d -> texture%d [color=gray50];\n", at,
                        material->mappers[unit].texture.index);
    }
    for (int at = 0; at < model->texture_count; at++)
        print_node(stream, "texture", at, model->textures[at].name,
                   "shape=note, fillcolor=honeydew");
    return true;
}

bool mr_write_tree_dot(FILE *stream, mr_outline *outline)
{
    fputs("digraph model {\n  rankdir=LR;\n  node [fontname=\"sans-serif\", style=filled];\n",
          stream);
    bool printed = (outline->pose->player ? print_chart : print_model)(stream, outline);
    fputs("}\n", stream);
    return printed;
}
