/* The tree of nodes, and the pieces that hang from it. */
#include "formats/dae/writer.h"

static bool is_top_joint(const mr_dae_writer *self, int bone)
{
    return self->exchange.is_joint[bone] &&
           (self->model->bones[bone].parent == MR_NONE ||
            !self->exchange.is_joint[self->model->bones[bone].parent]);
}

static void print_instance(const mr_dae_writer *self, int index)
{
    const mr_piece *piece = &self->exchange.pieces[index];
    const char *kind = piece->skin == MR_NONE ? "geometry" : "controller";
    fprintf(self->stream, "<instance_%s url=\"#%s%d\">", kind,
            piece->skin == MR_NONE ? "shape" : "skin",
            piece->same_as == MR_NONE ? index : piece->same_as);
    for (int bone = 0; piece->skin != MR_NONE && bone < self->model->bone_count; bone++)
        if (is_top_joint(self, bone))
            fprintf(self->stream, "<skeleton>#bone%d</skeleton>", bone);
    fprintf(self->stream,
            "<bind_material><technique_common><instance_material symbol=\"surface\" "
            "target=\"#material%d\">",
            piece->material);
    int sets[MR_UV_PLACES];
    for (int at = 0, count = mr_dae_list_uv_sets(self, piece, sets); at < count; at++)
        fprintf(
            self->stream,
            "<bind_vertex_input semantic=\"UV%d\" input_semantic=\"TEXCOORD\" input_set=\"%d\"/>",
            mr_dae_uv_digit(&self->exchange.pbr_materials[piece->material], sets[at]), at);
    fprintf(self->stream, "</instance_material></technique_common></bind_material></instance_%s>\n",
            kind);
}

static void end_node(const mr_dae_writer *self, const char *name)
{
    mr_dae_print_original(self, name);
    fputs("</node>\n", self->stream);
}

/* Importers want a skin in a node outside its skeleton, and a joint's geometry in a child. */
static void print_pieces(const mr_dae_writer *self, int first, const int *next, bool in_own_nodes)
{
    for (int at = first; at != MR_NONE; at = next[at]) {
        const mr_piece *piece = &self->exchange.pieces[at];
        const char *name =
            in_own_nodes ? mr_format(self->job->arena, "%s_mesh%d",
                                     *piece->name ? piece->name : mr_model_name(self->model), at)
                         : NULL;
        if (name) {
            fprintf(self->stream, "<node id=\"piece%d\" type=\"NODE\"", at);
            mr_dae_print_name(self, name);
            fputc('>', self->stream);
        }
        print_instance(self, at);
        if (name)
            end_node(self, name);
    }
}

void mr_dae_print_scene(const mr_dae_writer *self)
{
    const marrow_model *model = self->model;
    int *first = MR_NEW(self->job->arena, int, model->bone_count + 1),
        *next = MR_NEW(self->job->arena, int, self->exchange.piece_count);
    if (!first || !next)
        return;
    for (int at = 0; at <= model->bone_count; at++)
        first[at] = MR_NONE;
    for (int at = self->exchange.piece_count - 1; at >= 0; at--) {
        next[at] = first[self->exchange.pieces[at].bone + 1];
        first[self->exchange.pieces[at].bone + 1] = at;
    }
    fputs("<library_visual_scenes><visual_scene id=\"scene\">\n", self->stream);
    for (int at = 0, open = MR_NONE; at <= model->bone_count; at++) {
        int bone = at < model->bone_count ? model->bone_order[at] : MR_NONE;
        for (; open != (bone == MR_NONE ? MR_NONE : model->bones[bone].parent);
             open = model->bones[open].parent)
            end_node(self, model->bones[open].name);
        if (bone == MR_NONE)
            break;
        open = bone;
        fprintf(self->stream, "<node id=\"bone%d\" sid=\"bone%d\" type=\"%s\"", bone, bone,
                self->exchange.is_joint[bone] ? "JOINT" : "NODE");
        mr_dae_print_name(self, model->bones[bone].name);
        fputs("><matrix sid=\"transform\">", self->stream);
        mr_dae_print_matrix(self, mr_transform_matrix(&model->bones[bone].rest));
        fputs("</matrix>\n", self->stream);
        print_pieces(self, first[bone + 1], next, self->exchange.is_joint[bone]);
    }
    print_pieces(self, first[0], next, true);
    fputs("</visual_scene></library_visual_scenes>\n<scene><instance_visual_scene "
          "url=\"#scene\"/></scene>\n",
          self->stream);
}
