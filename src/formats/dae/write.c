/* Everything is identified by number, so a file's names appear only in `name` attributes. */
#include "base/number.h"
#include "base/path.h"
#include "base/text.h"
#include "fit/clips.h"
#include "formats/dae/dae.h"
#include "formats/exchange.h"

/* Importers blend matrices in ways of their own, so keys lie at least this close. */
enum { KEYS_A_SECOND = 24 };

typedef struct {
    mr_export *job;
    const marrow_model *model;
    FILE *stream;
    mr_exchange exchange;
} writer;

static void print_name(const writer *self, const char *name)
{
    fputs(" name=\"", self->stream);
    mr_print_xml(self->stream, name, true);
    fputc('"', self->stream);
}

static void print_floats(const writer *self, const float *numbers, size_t count)
{
    for (size_t at = 0; at < count; at++) {
        if (at)
            putc_unlocked(at % 48 ? ' ' : '\n', self->stream);
        if (!isfinite(numbers[at]))
            mr_refuse_overflow(self->job->context, self->model);
        fputs_unlocked(mr_format_float(numbers[at] + 0).text, self->stream);
    }
}

/* `parameters` has a letter for each float; or is a word, for a matrix or a single number. */
static void end_source(const writer *self, const char *id, size_t count, int stride,
                       const char *parameters, const char *type)
{
    fprintf(self->stream,
            "<technique_common><accessor source=\"#%s-array\" count=\"%zu\" stride=\"%d\">", id,
            count, stride);
    bool is_word = stride == 1 || stride == 16;
    for (int at = 0; at < (is_word ? 1 : stride); at++)
        fprintf(self->stream, "<param name=\"%.*s\" type=\"%s\"/>", is_word ? 20 : 1,
                parameters + at, type);
    fputs("</accessor></technique_common></source>\n", self->stream);
}

typedef struct {
    char text[48];
} identifier;

static identifier id_of(const char *kind, int index, const char *part)
{
    identifier id;
    snprintf(id.text, sizeof id.text, "%s%d-%s", kind, index, part);
    return id;
}

static void print_source(const writer *self, identifier id, const float *numbers, size_t count,
                         int stride, const char *parameters)
{
    fprintf(self->stream, "<source id=\"%s\"><float_array id=\"%s-array\" count=\"%zu\">", id.text,
            id.text, count * (size_t)stride);
    print_floats(self, numbers, count * (size_t)stride);
    fputs("</float_array>\n", self->stream);
    end_source(self, id.text, count, stride, parameters, stride == 16 ? "float4x4" : "float");
}

static void print_sampler(const writer *self, const char *role, const mr_look_texture *use)
{
    static const char *const wraps[] = {"CLAMP", "BORDER", "WRAP", "MIRROR"};
    if (use->present)
        fprintf(self->stream,
                "<newparam sid=\"%s-surface\"><surface "
                "type=\"2D\"><init_from>image%d</init_from></surface></newparam>\n"
                "<newparam "
                "sid=\"%s-sampler\"><sampler2D><source>%s-surface</source><wrap_s>%s</"
                "wrap_s><wrap_t>%s</wrap_t>"
                "<magfilter>%s</magfilter></sampler2D></newparam>\n",
                role, use->mapper.texture.index, role, role, wraps[use->mapper.wrap[0]],
                wraps[use->mapper.wrap[1]],
                use->mapper.magnify == MR_FILTER_NEAREST ? "NEAREST" : "LINEAR");
}

/* The base texture's set is written first. assimp goes by the digit in a set's name, and not by its
 * binding. */
static int uv_digit(const mr_look *look, int set)
{
    int base = look->base_texture.coordinator.uv_set;
    return set == base ? 0 : set + (set < base);
}

static void print_channel(const writer *self, const mr_look *look, const char *element,
                          const char *role, const mr_look_texture *use, mr_color color)
{
    fprintf(self->stream, "<%s%s>", element,
            mr_same(element, "transparent") ? " opaque=\"A_ONE\"" : "");
    if (use->present) {
        /* Maya and assimp look for the wrapping here, and not in the sampler. */
        fprintf(
            self->stream,
            "<texture texture=\"%s-sampler\" texcoord=\"UV%d\"><extra><technique profile=\"MAYA\">",
            role, uv_digit(look, use->coordinator.uv_set));
        for (int axis = 0; axis < 2; axis++) {
            char name = "UV"[axis];
            mr_wrap wrap = use->mapper.wrap[axis];
            fprintf(self->stream, "<wrap%c>%d</wrap%c><mirror%c>%d</mirror%c>", name,
                    wrap >= MR_WRAP_REPEAT, name, name, wrap > MR_WRAP_REPEAT, name);
        }
        fputs("</technique></extra></texture>", self->stream);
    } else {
        fputs("<color>", self->stream);
        print_floats(self, (const float[]){color.r, color.g, color.b, color.a}, 4);
        fputs("</color>", self->stream);
    }
    fprintf(self->stream, "</%s>\n", element);
}

static void print_effect(const writer *self, int index, const mr_look *look)
{
    fprintf(self->stream, "<effect id=\"effect%d\"><profile_COMMON>\n", index);
    print_sampler(self, "base", &look->base_texture);
    print_sampler(self, "emission", &look->emission_texture);
    print_sampler(self, "normal", &look->normal_texture);
    fputs("<technique sid=\"common\"><lambert>\n", self->stream);
    print_channel(self, look, "emission", "emission", &look->emission_texture,
                  (mr_color){look->emission.r, look->emission.g, look->emission.b, 1});
    print_channel(self, look, "diffuse", "base", &look->base_texture, look->base);
    if (look->alpha_mode != MR_ALPHA_OPAQUE)
        print_channel(self, look, "transparent", "base", &look->base_texture,
                      (mr_color){1, 1, 1, look->base.a});
    if (look->alpha_mode == MR_ALPHA_MASK)
        mr_warn(self->job->context, mr_model_place(self->model, 0), "dropped-mask",
                "material \"%s\" is blended, since COLLADA has no alpha cutoff; a .glb has",
                self->exchange.material_names[index]);
    fputs("</lambert>", self->stream);
    if (look->normal_texture.present) {
        fputs("<extra><technique profile=\"FCOLLADA\">", self->stream);
        print_channel(self, look, "bump", "normal", &look->normal_texture, look->base);
        fputs("</technique></extra>", self->stream);
    }
    fprintf(self->stream,
            "</technique>\n<extra><technique "
            "profile=\"GOOGLEEARTH\"><double_sided>%d</double_sided></technique></extra>"
            "</profile_COMMON></effect>\n",
            look->two_sided);
}

static void print_materials(const writer *self)
{
    const char **files = mr_write_look_textures(self->job, &self->exchange);
    bool any = false;
    for (int at = 0; files && at < self->model->texture_count; at++) {
        if (files[at])
            fprintf(self->stream, "%s<image id=\"image%d\"><init_from>%s</init_from></image>\n",
                    any ? "" : "<library_images>\n", at,
                    mr_percent_encoded(self->job->arena, files[at]));
        any |= files[at] != NULL;
    }
    fputs(any ? "</library_images>\n" : "", self->stream);
    if (self->model->material_count == 0)
        return;
    fputs("<library_effects>\n", self->stream);
    for (int at = 0; at < self->model->material_count; at++)
        print_effect(self, at, &self->exchange.looks[at]);
    fputs("</library_effects>\n<library_materials>\n", self->stream);
    for (int at = 0; at < self->model->material_count; at++) {
        fprintf(self->stream, "<material id=\"material%d\"", at);
        print_name(self, self->exchange.material_names[at]);
        fprintf(self->stream, "><instance_effect url=\"#effect%d\"/></material>\n", at);
    }
    fputs("</library_materials>\n", self->stream);
}

/* The base texture's set comes first, since importers tend to give every texture that one. */
static int list_uv_sets(const writer *self, const mr_piece *piece, int sets[MR_UV_PLACES])
{
    const mr_part *part = mr_part_of(&self->exchange, piece);
    int base = self->exchange.looks[piece->material].base_texture.coordinator.uv_set, count = 0;
    for (int pass = 0; pass < 2; pass++) {
        for (int place = 0; place < MR_UV_PLACES; place++) {
            int set = mr_uv_set_in_place(place);
            if (part->numbers[MR_UV0 + set] && (set == base) == (pass == 0))
                sets[count++] = set;
        }
    }
    return count;
}

static void print_geometry(const writer *self, int index, const mr_piece *piece)
{
    const mr_part *part = &piece->part;
    size_t count = (size_t)part->vertices.count;
    int sets[MR_UV_PLACES], set_count = list_uv_sets(self, piece, sets);
    fprintf(self->stream, "<geometry id=\"shape%d\"", index);
    print_name(self, *piece->name ? piece->name : self->exchange.material_names[piece->material]);
    fputs("><mesh>\n", self->stream);
    print_source(self, id_of("shape", index, "positions"), part->numbers[MR_POSITION], count, 3,
                 "XYZ");
    if (part->numbers[MR_NORMAL])
        print_source(self, id_of("shape", index, "normals"), part->numbers[MR_NORMAL], count, 3,
                     "XYZ");
    if (part->numbers[MR_VERTEX_COLOR])
        print_source(self, id_of("shape", index, "colors"), part->numbers[MR_VERTEX_COLOR], count,
                     4, "RGBA");
    for (int at = 0; at < set_count; at++)
        print_source(self, id_of("shape", index, (char[]){'u', 'v', (char)('0' + at), 0}),
                     part->numbers[MR_UV0 + sets[at]], count, 2, "ST");
    const char *element = part->corners == 3 ? "triangles" : "lines";
    fprintf(self->stream,
            "<vertices id=\"shape%d-vertices\"><input semantic=\"POSITION\" "
            "source=\"#shape%d-positions\"/></vertices>\n"
            "<%s material=\"surface\" count=\"%d\"><input semantic=\"VERTEX\" "
            "source=\"#shape%d-vertices\" offset=\"0\"/>\n",
            index, index, element, part->index_count / part->corners, index);
    if (part->numbers[MR_NORMAL])
        fprintf(self->stream,
                "<input semantic=\"NORMAL\" source=\"#shape%d-normals\" offset=\"0\"/>\n", index);
    if (part->numbers[MR_VERTEX_COLOR])
        fprintf(self->stream,
                "<input semantic=\"COLOR\" source=\"#shape%d-colors\" offset=\"0\" set=\"0\"/>\n",
                index);
    for (int at = 0; at < set_count; at++)
        fprintf(self->stream,
                "<input semantic=\"TEXCOORD\" source=\"#shape%d-uv%d\" offset=\"0\" set=\"%d\"/>\n",
                index, at, at);
    fputs("<p>", self->stream);
    for (int at = 0; at < part->index_count; at++) /* a point is a line of no length */
        for (int copy = 0; copy < (part->corners == 1 ? 2 : 1); copy++)
            fprintf(self->stream, "%s%u",
                    at + copy == 0 ? ""
                    : at % 48      ? " "
                                   : "\n",
                    part->indices[at]);
    fprintf(self->stream, "</p></%s></mesh></geometry>\n", element);
}

static void print_matrix(const writer *self, mat4s matrix)
{
    mat4s by_rows = glms_mat4_transpose(matrix);
    print_floats(self, (const float *)&by_rows, 16);
}

static void print_weights(const writer *self, int index, const mr_part *part)
{
    size_t room = (size_t)mr_influence_count(part), count = (size_t)part->vertices.count;
    const float *weights = part->numbers[MR_BONE_WEIGHT];
    fprintf(self->stream,
            "<vertex_weights count=\"%zu\"><input semantic=\"JOINT\" source=\"#skin%d-joints\" "
            "offset=\"0\"/>"
            "<input semantic=\"WEIGHT\" source=\"#skin%d-weights\" offset=\"1\"/>\n<vcount>",
            count, index, index);
    for (size_t vertex = 0; vertex < count; vertex++) {
        int used = 0;
        for (size_t k = 0; k < room; k++)
            used += weights[vertex * room + k] > 0;
        fprintf(self->stream, "%s%d", vertex ? " " : "", used);
    }
    fputs("</vcount>\n<v>", self->stream);
    for (size_t at = 0, printed = 0; at < count * room; at++)
        if (weights[at] > 0)
            fprintf(self->stream, "%s%d %zu",
                    printed++ == 0 ? ""
                    : printed % 24 ? " "
                                   : "\n",
                    (int)part->numbers[MR_BONE_INDEX][at], at);
    fputs("</v></vertex_weights>\n", self->stream);
}

static void print_controller(const writer *self, int index, const mr_piece *piece)
{
    const mr_skin *skin = &self->exchange.skins[piece->skin];
    mat4s *by_rows = MR_NEW(self->job->arena, mat4s, skin->count);
    if (!by_rows)
        return;
    /* Blender takes the inverse binds for the joints' places in the world. So what sets them all
     * apart from the skeleton goes into the shape's own matrix. */
    mat4s shape_from_world,
        world_from_shape = glms_mat4_mul(self->exchange.placed[skin->joints[0]].world_from_bone,
                                         skin->inverse_binds[0]);
    if (!mr_invert(&world_from_shape, &shape_from_world))
        world_from_shape = shape_from_world;
    fprintf(self->stream, "<controller id=\"skin%d\"><skin source=\"#shape%d\"><bind_shape_matrix>",
            index, index);
    print_matrix(self, world_from_shape);
    fprintf(self->stream,
            "</bind_shape_matrix>\n"
            "<source id=\"skin%d-joints\"><Name_array id=\"skin%d-joints-array\" count=\"%d\">",
            index, index, skin->count);
    for (int at = 0; at < skin->count; at++) {
        fprintf(self->stream, "%sbone%d", at ? " " : "", skin->joints[at]);
        by_rows[at] = glms_mat4_transpose(glms_mat4_mul(skin->inverse_binds[at], shape_from_world));
    }
    fputs("</Name_array>\n", self->stream);
    end_source(self, id_of("skin", index, "joints").text, (size_t)skin->count, 1, "JOINT", "name");
    print_source(self, id_of("skin", index, "binds"), (const float *)by_rows, (size_t)skin->count,
                 16, "TRANSFORM");
    print_source(self, id_of("skin", index, "weights"), piece->part.numbers[MR_BONE_WEIGHT],
                 (size_t)piece->part.vertices.count * (size_t)mr_influence_count(&piece->part), 1,
                 "WEIGHT");
    fprintf(self->stream,
            "<joints><input semantic=\"JOINT\" source=\"#skin%d-joints\"/><input "
            "semantic=\"INV_BIND_MATRIX\" source=\"#skin%d-binds\"/></joints>\n",
            index, index);
    print_weights(self, index, &piece->part);
    fputs("</skin></controller>\n", self->stream);
    mr_release(self->job->arena, by_rows);
}

static void print_shapes(const writer *self)
{
    const mr_exchange *exchange = &self->exchange;
    fputs(exchange->piece_count ? "<library_geometries>\n" : "", self->stream);
    for (int at = 0; at < exchange->piece_count; at++)
        if (exchange->pieces[at].same_as == MR_NONE)
            print_geometry(self, at, &exchange->pieces[at]);
    fputs(exchange->piece_count ? "</library_geometries>\n" : "", self->stream);
    fputs(exchange->skin_count ? "<library_controllers>\n" : "", self->stream);
    for (int at = 0; at < exchange->piece_count; at++)
        if (exchange->pieces[at].skin != MR_NONE)
            print_controller(self, at, &exchange->pieces[at]);
    fputs(exchange->skin_count ? "</library_controllers>\n" : "", self->stream);
}

static void print_animation(const writer *self, int bone, const float *times, const mat4s *matrices,
                            int count)
{
    fprintf(self->stream, "<animation id=\"motion%d\">\n", bone);
    print_source(self, id_of("motion", bone, "times"), times, (size_t)count, 1, "TIME");
    print_source(self, id_of("motion", bone, "matrices"), (const float *)matrices, (size_t)count,
                 16, "TRANSFORM");
    fprintf(self->stream,
            "<source id=\"motion%d-ways\"><Name_array id=\"motion%d-ways-array\" count=\"%d\">",
            bone, bone, count);
    for (int at = 0; at < count; at++)
        fputs(at ? " LINEAR" : "LINEAR", self->stream);
    fputs("</Name_array>\n", self->stream);
    end_source(self, id_of("motion", bone, "ways").text, (size_t)count, 1, "INTERPOLATION", "name");
    fprintf(self->stream,
            "<sampler id=\"motion%d-sampler\"><input semantic=\"INPUT\" "
            "source=\"#motion%d-times\"/><input semantic=\"OUTPUT\" source=\"#motion%d-matrices\"/>"
            "<input semantic=\"INTERPOLATION\" source=\"#motion%d-ways\"/></sampler>\n<channel "
            "source=\"#motion%d-sampler\" target=\"bone%d/transform\"/></animation>\n",
            bone, bone, bone, bone, bone, bone);
}

/* COLLADA has one timeline, so clips follow one another on it, each from a whole second. Returns
 * the keys' count; `matrices` gets an array for each bone that moves. */
static int sample_clips(const writer *self, float **timeline, mat4s **matrices)
{
    mr_arena *arena = self->job->arena;
    marrow_pose *pose = self->exchange.rest;
    int total = 0;
    for (int clip = 0; clip < self->model->clip_count; clip++)
        for (int at = 0; at < self->model->clips[clip].track_count; at++)
            MR_RESERVE(arena, matrices[self->model->clips[clip].tracks[at].bone], 1);
    /* Blender leaves a joint without keys in its bind pose, and not where its node is. */
    for (int bone = 0; self->model->clip_count && bone < self->model->bone_count; bone++)
        if (self->exchange.is_joint[bone])
            MR_RESERVE(arena, matrices[bone], 1);
    float start = 0;
    for (int clip = 0; clip < self->model->clip_count; clip++) {
        int count = 0;
        float *times = mr_sample_times(arena, &self->model->clips[clip], KEYS_A_SECOND, &count);
        for (int key = 0; times && key < count && MR_APPEND(arena, *timeline, total); key++) {
            (*timeline)[total - 1] = start + times[key];
            mr_pose_at(pose, clip, times[key]);
            for (int bone = 0; bone < self->model->bone_count; bone++)
                if (matrices[bone] && MR_RESERVE(arena, matrices[bone], total))
                    matrices[bone][total - 1] = glms_mat4_transpose(
                        mr_compose(pose->locals[bone].translate, pose->locals[bone].rotation,
                                   pose->locals[bone].scale));
        }
        start += floorf(self->model->clips[clip].seconds) + 1;
    }
    return mr_export_is_sound(self->job) ? total : 0;
}

static void print_clips(const writer *self)
{
    const marrow_model *model = self->model;
    float *timeline = NULL, start = 0;
    mat4s **matrices = MR_NEW(self->job->arena, mat4s *, model->bone_count);
    int count = matrices ? sample_clips(self, &timeline, matrices) : 0, moving = 0;
    for (int bone = 0; count && bone < model->bone_count; bone++) {
        if (!matrices[bone])
            continue;
        fputs(moving++ ? "" : "<library_animations>\n", self->stream);
        print_animation(self, bone, timeline, matrices[bone], count);
    }
    fputs(moving ? "</library_animations>\n<library_animation_clips>\n" : "", self->stream);
    for (int clip = 0; moving && clip < model->clip_count; clip++) {
        fprintf(self->stream, "<animation_clip id=\"clip%d\" start=\"%s\" end=\"%s\"", clip,
                mr_format_float(start).text,
                mr_format_float(start + model->clips[clip].seconds).text);
        print_name(self, model->clips[clip].name);
        fputs(">", self->stream);
        for (int bone = 0; bone < model->bone_count; bone++)
            if (matrices[bone])
                fprintf(self->stream, "<instance_animation url=\"#motion%d\"/>", bone);
        fputs("</animation_clip>\n", self->stream);
        start += floorf(model->clips[clip].seconds) + 1;
    }
    fputs(moving ? "</library_animation_clips>\n" : "", self->stream);
    if (model->clip_count > 1)
        mr_note(self->job->context, mr_model_place(model, 0), "joined-clips",
                "the %d clips follow one another on COLLADA's one timeline, which many importers "
                "show as one; --clip NAME writes just that one",
                model->clip_count);
}

/* Blender takes the node above the joints for their armature, and a skin to be in that node's
 * space. So the joints must reach up to the root. */
static void extend_joints_to_root(const writer *self)
{
    for (int at = self->model->bone_count - 1; at >= 0; at--) {
        int bone = self->model->bone_order[at], parent = self->model->bones[bone].parent;
        if (parent != MR_NONE)
            self->exchange.is_joint[parent] |= self->exchange.is_joint[bone];
    }
}

static bool is_top_joint(const writer *self, int bone)
{
    return self->exchange.is_joint[bone] &&
           (self->model->bones[bone].parent == MR_NONE ||
            !self->exchange.is_joint[self->model->bones[bone].parent]);
}

static void print_instance(const writer *self, int index)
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
    for (int at = 0, count = list_uv_sets(self, piece, sets); at < count; at++)
        fprintf(
            self->stream,
            "<bind_vertex_input semantic=\"UV%d\" input_semantic=\"TEXCOORD\" input_set=\"%d\"/>",
            uv_digit(&self->exchange.looks[piece->material], sets[at]), at);
    fprintf(self->stream, "</instance_material></technique_common></bind_material></instance_%s>\n",
            kind);
}

/* Importers want a skin in a node outside its skeleton, and a joint's geometry in a child. */
static void print_pieces(const writer *self, int first, const int *next, bool in_own_nodes)
{
    for (int at = first; at != MR_NONE; at = next[at]) {
        const mr_piece *piece = &self->exchange.pieces[at];
        if (in_own_nodes) {
            const char *name =
                mr_format(self->job->arena, "%s_mesh%d",
                          *piece->name ? piece->name : mr_model_name(self->model), at);
            fprintf(self->stream, "<node id=\"piece%d\" type=\"NODE\"", at);
            print_name(self, name ? name : "");
            fputc('>', self->stream);
        }
        print_instance(self, at);
        fputs(in_own_nodes ? "</node>\n" : "", self->stream);
    }
}

static void print_scene(const writer *self)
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
            fputs("</node>\n", self->stream);
        if (bone == MR_NONE)
            break;
        open = bone;
        fprintf(self->stream, "<node id=\"bone%d\" sid=\"bone%d\" type=\"%s\"", bone, bone,
                self->exchange.is_joint[bone] ? "JOINT" : "NODE");
        print_name(self, model->bones[bone].name);
        fputs("><matrix sid=\"transform\">", self->stream);
        print_matrix(self, mr_transform_matrix(&model->bones[bone].rest));
        fputs("</matrix>\n", self->stream);
        print_pieces(self, first[bone + 1], next, self->exchange.is_joint[bone]);
    }
    print_pieces(self, first[0], next, true);
    fputs("</visual_scene></library_visual_scenes>\n<scene><instance_visual_scene "
          "url=\"#scene\"/></scene>\n",
          self->stream);
}

static void bake_morphs(mr_export *job)
{
    marrow_pose *rest = job->model->weight_count ? mr_pose_in(job->arena, job->model) : NULL;
    for (int at = 0; rest && at < job->model->shape_count; at++) {
        const mr_vertices *morphed = mr_morph(job->arena, rest, &job->model->shapes[at]);
        job->model->shapes[at].vertices = morphed ? morphed : job->model->shapes[at].vertices;
    }
    if (rest && job->model->clip_count)
        mr_warn(job->context, mr_model_place(job->model, 0), "dropped-morphs",
                "morph targets are baked at their rest weights; a .glb keeps them");
    else if (rest)
        mr_note(job->context, mr_model_place(job->model, 0), "dropped-morphs",
                "morph targets are baked into the vertices");
}

void mr_dae_write(mr_export *job)
{
    writer self = {job, job->model, job->stream};
    bake_morphs(job);
    if (!mr_prepare_exchange(job, true, &self.exchange))
        return;
    extend_joints_to_root(&self);
    /* The dates are required, and fixed so that the same input gives the same bytes. */
    fputs("<?xml version=\"1.0\" encoding=\"utf-8\"?>\n<COLLADA "
          "xmlns=\"http://www.collada.org/2005/11/COLLADASchema\" version=\"1.4.1\">\n"
          "<asset><contributor><authoring_tool>Marrow</authoring_tool></"
          "contributor><created>1970-01-01T00:00:00</created>"
          "<modified>1970-01-01T00:00:00</modified><up_axis>Y_UP</up_axis></asset>\n",
          self.stream);
    print_materials(&self);
    print_shapes(&self);
    print_clips(&self);
    print_scene(&self);
    fputs("</COLLADA>\n", self.stream);
}
