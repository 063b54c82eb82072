/* A node for each bone, in the same order; then meshes, skins, materials and clips. */
#include <stdlib.h>
#include <string.h>

#include "base/path.h"
#include "base/text.h"
#include "formats/exchange.h"
#include "formats/gltf/builder.h"
#include "formats/gltf/gltf.h"
#include "image/picture.h"

typedef struct {
    mr_export *job;
    const marrow_model *model;
    mr_exchange exchange;
    mr_gltf_builder out;
    bool is_binary;
    int *image_of;       /* for each texture: one more than its image, or 0 */
    json_t **primitives; /* for each piece that has a part */
    struct holder {
        int key[4]; /* bone, skin, morph bone, targets */
        int node, mesh;
    } * holders; /* nodes that hold a mesh */
    int holder_count;
} writer;

static json_t *item_of(const writer *self, const char *collection, int index)
{
    return json_array_get(json_object_get(self->out.root, collection), (size_t)index);
}

static int put_floats(writer *self, const float *numbers, int count, int components, int target,
                      bool bounded)
{
    return mr_put_accessor(&self->out, numbers, (size_t)count, components, GL_FLOAT, target,
                           bounded);
}

static int put_image(writer *self, const mr_texture *texture)
{
    bool is_jpeg = mr_is_jpeg(texture->file);
    json_t *image = json_pack("{so}", "name", mr_json_text(texture->name));
    if (!self->is_binary) {
        const char *file =
            mr_name_texture_file(self->job, texture->name, is_jpeg ? ".jpg" : ".png");
        FILE *stream = mr_open_beside(self->job, file);
        if (stream)
            mr_write_picture(self->job, stream, texture, true);
        mr_put(&self->out, image, "uri", json_string(mr_percent_encoded(self->job->arena, file)));
        return mr_put_item(&self->out, self->out.root, "images", image);
    }
    char *bytes = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&bytes, &size);
    if (stream)
        mr_write_picture(self->job, stream, texture, true);
    if (!stream || ferror(stream) | fclose(stream))
        mr_arena_fail(self->job->arena, MR_MEMORY_EXHAUSTED);
    mr_put(&self->out, image, "bufferView",
           json_integer(mr_put_view(&self->out, bytes, size, GL_NO_TARGET)));
    mr_put(&self->out, image, "mimeType", json_string(is_jpeg ? "image/jpeg" : "image/png"));
    free(bytes);
    return mr_put_item(&self->out, self->out.root, "images", image);
}

static void put_texture(writer *self, json_t *owner, const char *key, const mr_look_texture *use)
{
    if (!use->present)
        return;
    const mr_mapper *mapper = &use->mapper;
    int *image = &self->image_of[mapper->texture.index];
    if (!*image)
        *image = 1 + put_image(self, &self->model->textures[mapper->texture.index]);
    int sampler =
        mr_put_item(&self->out, self->out.root, "samplers",
                    json_pack("{sisisisi}", "magFilter", gl_filters[mapper->magnify], "minFilter",
                              gl_filters[mapper->minify], "wrapS", gl_wraps[mapper->wrap[0]],
                              "wrapT", gl_wraps[mapper->wrap[1]]));
    int texture = mr_put_item(&self->out, self->out.root, "textures",
                              json_pack("{sisi}", "sampler", sampler, "source", *image - 1));
    mr_put(&self->out, owner, key,
           json_pack("{sisi}", "index", texture, "texCoord",
                     mr_place_of_uv_set(use->coordinator.uv_set)));
}

static void put_material(writer *self, const char *name, const mr_look *look)
{
    static const char *const modes[] = {"OPAQUE", "MASK", "BLEND"};
    json_t *pbr = json_pack("{sososo}", "baseColorFactor", mr_gltf_color(look->base, 4),
                            "metallicFactor", mr_json_float(MR_CLAMP(look->metallic, 0, 1)),
                            "roughnessFactor", mr_json_float(MR_CLAMP(look->roughness, 0, 1)));
    put_texture(self, pbr, "baseColorTexture", &look->base_texture);
    json_t *material =
        json_pack("{sosososssb}", "name", mr_json_text(name), "pbrMetallicRoughness", pbr,
                  "emissiveFactor", mr_gltf_color(look->emission, 3), "alphaMode",
                  modes[look->alpha_mode], "doubleSided", look->two_sided);
    put_texture(self, material, "normalTexture", &look->normal_texture);
    put_texture(self, material, "emissiveTexture", &look->emission_texture);
    if (look->alpha_mode == MR_ALPHA_MASK)
        mr_put(&self->out, material, "alphaCutoff", mr_json_float(MR_MAX(look->cutoff, 0)));
    if (look->unlit) {
        mr_put(&self->out, material, "extensions", json_pack("{s{}}", "KHR_materials_unlit"));
        mr_put(&self->out, self->out.root, "extensionsUsed",
               json_pack("[s]", "KHR_materials_unlit"));
    }
    mr_put_item(&self->out, self->out.root, "materials", material);
}

static void put_attribute(writer *self, json_t *attributes, const char *stem, int number,
                          int accessor)
{
    char key[32];
    snprintf(key, sizeof key, number < 0 ? "%s" : "%s_%d", stem, number);
    mr_put(&self->out, attributes, key, json_integer(accessor));
}

/* `scratch` holds four floats a vertex. */
static void put_surface(writer *self, const mr_part *part, json_t *attributes, float *scratch)
{
    int count = part->vertices.count;
    float *const *numbers = part->numbers;
    put_attribute(self, attributes, "POSITION", -1,
                  put_floats(self, numbers[MR_POSITION], count, 3, GL_VERTICES, true));
    if (numbers[MR_NORMAL])
        put_attribute(self, attributes, "NORMAL", -1,
                      put_floats(self, numbers[MR_NORMAL], count, 3, GL_VERTICES, false));
    if (numbers[MR_TANGENT]) {
        for (size_t at = 0; at < (size_t)count; at++) {
            memcpy(scratch + 4 * at, mr_tangent_at(part, at), sizeof(vec3s));
            scratch[4 * at + 3] = mr_is_left_handed(part, at) ? -1 : 1;
        }
        put_attribute(self, attributes, "TANGENT", -1,
                      put_floats(self, scratch, count, 4, GL_VERTICES, false));
    }
    if (numbers[MR_VERTEX_COLOR]) {
        const float *colors = numbers[MR_VERTEX_COLOR];
        for (size_t at = 0; at < 4 * (size_t)count; at++)
            scratch[at] =
                at % 4 == 3 ? MR_CLAMP(colors[at], 0, 1) : mr_linear_from_displayed(colors[at]);
        put_attribute(self, attributes, "COLOR", 0,
                      put_floats(self, scratch, count, 4, GL_VERTICES, false));
    }
    /* A gap repeats the set above it, which costs no bytes. */
    for (int place = MR_UV_PLACES - 1, accessor = MR_NONE; place >= 0; place--) {
        const float *uv = numbers[MR_UV0 + mr_uv_set_in_place(place)];
        for (size_t at = 0; uv && at < 2 * (size_t)count; at++)
            scratch[at] = at % 2 ? 1 - uv[at] : uv[at];
        accessor = uv ? put_floats(self, scratch, count, 2, GL_VERTICES, false) : accessor;
        if (accessor != MR_NONE)
            put_attribute(self, attributes, "TEXCOORD", place, accessor);
    }
}

static void put_influences(writer *self, const mr_part *part, json_t *attributes, float *scratch)
{
    size_t room = (size_t)mr_influence_count(part), count = (size_t)part->vertices.count;
    uint16_t *joints = MR_NEW(self->job->arena, uint16_t, 4 * count);
    for (size_t first = 0; joints && first < room; first += 4) {
        for (size_t at = 0; at < 4 * count; at++) {
            size_t k = first + at % 4;
            joints[at] = (uint16_t)(k < room ? part->numbers[MR_BONE_INDEX][at / 4 * room + k] : 0);
            scratch[at] = k < room ? part->numbers[MR_BONE_WEIGHT][at / 4 * room + k] : 0;
        }
        put_attribute(self, attributes, "JOINTS", (int)first / 4,
                      mr_put_accessor(&self->out, joints, count, 4, GL_USHORT, GL_VERTICES, false));
        put_attribute(self, attributes, "WEIGHTS", (int)first / 4,
                      put_floats(self, scratch, (int)count, 4, GL_VERTICES, false));
    }
    mr_release(self->job->arena, joints);
}

/* The largest 16-bit index means "restart" to some GPUs, so glTF forbids it. */
static int put_indices(writer *self, const mr_part *part)
{
    size_t count = (size_t)part->index_count;
    uint16_t *narrow =
        part->vertices.count <= UINT16_MAX ? MR_NEW(self->job->arena, uint16_t, count) : NULL;
    for (size_t at = 0; narrow && at < count; at++)
        narrow[at] = (uint16_t)part->indices[at];
    int accessor = mr_put_accessor(&self->out, narrow ? (void *)narrow : part->indices, count, 1,
                                   narrow ? GL_USHORT : GL_UINT, GL_INDICES, false);
    mr_release(self->job->arena, narrow);
    return accessor;
}

static json_t *make_primitive(writer *self, mr_piece *piece)
{
    mr_part *part = &piece->part;
    float *scratch = MR_NEW(self->job->arena, float, 4 * (size_t)part->vertices.count);
    if (!scratch)
        return NULL;
    json_t *attributes = json_object();
    put_surface(self, part, attributes, scratch);
    if (piece->skin != MR_NONE)
        put_influences(self, part, attributes, scratch);
    json_t *primitive = json_pack("{sosisisi}", "attributes", attributes, "indices",
                                  put_indices(self, part), "material", piece->material, "mode",
                                  part->corners == 3   ? GL_TRIANGLES
                                  : part->corners == 2 ? GL_LINES
                                                       : GL_POINTS);
    memset(scratch, 0, 4 * (size_t)part->vertices.count * sizeof *scratch);
    for (int at = 0; at < part->vertices.target_count; at++) {
        float *const *offsets = part->offsets[at];
        json_t *target = json_object();
        put_attribute(self, target, "POSITION", -1,
                      put_floats(self, offsets[MR_POSITION] ? offsets[MR_POSITION] : scratch,
                                 part->vertices.count, 3, GL_VERTICES, true));
        if (offsets[MR_NORMAL] && part->numbers[MR_NORMAL])
            put_attribute(
                self, target, "NORMAL", -1,
                put_floats(self, offsets[MR_NORMAL], part->vertices.count, 3, GL_VERTICES, false));
        mr_put_item(&self->out, primitive, "targets", target);
    }
    mr_release(self->job->arena, scratch);
    mr_release_part(part);
    return primitive;
}

static void add_child(writer *self, int parent, int child)
{
    mr_put_item(&self->out, item_of(self, "nodes", parent), "children", json_integer(child));
}

/* A bone's own node holds the first mesh that hangs from it; any other gets a child. */
static void add_holder(writer *self, const mr_piece *piece, struct holder *holder, bool needs_child)
{
    int bone = holder->key[0];
    const char *name = *piece->name ? piece->name : self->model->bones[bone].name;
    holder->node = bone;
    if (needs_child || json_object_get(item_of(self, "nodes", bone), "mesh")) {
        holder->node = mr_put_item(
            &self->out, self->out.root, "nodes",
            json_pack("{so}", "name", mr_json_text(mr_format(self->job->arena, "%s_mesh", name))));
        add_child(self, bone, holder->node);
    }
    holder->mesh = mr_put_item(&self->out, self->out.root, "meshes",
                               json_pack("{so}", "name", mr_json_text(name)));
    mr_put(&self->out, item_of(self, "nodes", holder->node), "mesh", json_integer(holder->mesh));
    if (piece->skin != MR_NONE)
        mr_put(&self->out, item_of(self, "nodes", holder->node), "skin", json_integer(piece->skin));
    if (piece->target_count)
        mr_put(&self->out, item_of(self, "meshes", holder->mesh), "weights",
               mr_json_floats(self->model->weights +
                                  self->model->bones[piece->morph_bone].weights.first,
                              piece->target_count));
}

static void put_meshes(writer *self)
{
    const marrow_model *model = self->model;
    mr_map bones_by_name = {0}, by_key = {0};
    for (int at = 0; at < model->bone_count; at++)
        if (!self->exchange.is_joint[at])
            mr_map_put_name(model->arena, &bones_by_name, model->bones[at].name, at);
    for (int at = 0; at < self->exchange.piece_count && mr_export_is_sound(self->job); at++) {
        mr_piece *piece = &self->exchange.pieces[at];
        int bone =
            piece->skin == MR_NONE ? piece->bone : mr_map_get_name(&bones_by_name, piece->name);
        struct holder *holder = &self->holders[self->holder_count];
        *holder = (struct holder){{bone == MR_NONE ? model->bone_order[0] : bone, piece->skin,
                                   piece->target_count ? piece->morph_bone : MR_NONE,
                                   piece->target_count}};
        int found = mr_map_get(&by_key, holder->key, sizeof holder->key);
        if (found == MR_NONE) {
            mr_map_put(model->arena, &by_key, holder->key, sizeof holder->key,
                       found = self->holder_count++);
            add_holder(self, piece, holder, bone == MR_NONE);
        }
        self->primitives[at] = piece->same_as == MR_NONE
                                   ? make_primitive(self, piece)
                                   : json_incref(self->primitives[piece->same_as]);
        mr_put_item(&self->out, item_of(self, "meshes", self->holders[found].mesh), "primitives",
                    self->primitives[at]);
    }
}

static void put_skin(writer *self, mr_skin *skin)
{
    json_t *joints = json_array();
    for (int at = 0; at < skin->count; at++) {
        mr_json_append(&joints, json_integer(skin->joints[at]));
        for (int column = 0; column < 4; column++)
            skin->inverse_binds[at].raw[column][3] = column == 3;
    }
    mr_put_item(&self->out, self->out.root, "skins",
                json_pack("{sosi}", "joints", joints, "inverseBindMatrices",
                          put_floats(self, (const float *)skin->inverse_binds, skin->count, 16,
                                     GL_NO_TARGET, false)));
}

/* glTF wants times that strictly rise, and rotations of unit length. */
static int put_sampler(writer *self, json_t *animation, mr_track track, float until)
{
    size_t value_count = mr_track_value_count(&track),
           stride = value_count / (size_t)track.key_count;
    float *times = MR_NEW(self->job->arena, float, track.key_count + 1),
          *values = MR_NEW(self->job->arena, float, value_count + stride);
    if (!times || !values)
        return 0;
    memcpy(values, track.values, value_count * sizeof *values);
    for (int at = 0; at < track.key_count; at++)
        times[at] = at && track.times[at] <= times[at - 1] ? nextafterf(times[at - 1], INFINITY)
                                                           : track.times[at];
    if (until > times[track.key_count - 1] && track.interpolation != MR_HERMITE) {
        memcpy(values + value_count, values + value_count - stride, stride * sizeof *values);
        times[track.key_count++] = until;
    }
    for (size_t at = 0; track.property == MR_ANIMATES_ROTATION && at < (size_t)track.key_count;
         at++) {
        vec4s *rotation = (vec4s *)(values + at * stride + (stride - 4) / 2);
        float length = glms_vec4_norm(*rotation);
        if (!(fabsf(length - 1) < 1e-5F))
            *rotation = length > 0 ? glms_vec4_divs(*rotation, length) : (vec4s){{0, 0, 0, 1}};
    }
    bool lone_spline =
        track.key_count == 1 && track.interpolation == MR_HERMITE; /* a spline needs two keys */
    int components = track.property == MR_ANIMATES_WEIGHTS ? 1 : track.components;
    int input = put_floats(self, times, track.key_count, 1, GL_NO_TARGET, true);
    int output =
        put_floats(self, values + (lone_spline ? track.components : 0),
                   (int)((lone_spline ? (size_t)track.components : mr_track_value_count(&track)) /
                         (size_t)components),
                   components, GL_NO_TARGET, false);
    mr_release(self->job->arena, times);
    mr_release(self->job->arena, values);
    return mr_put_item(&self->out, animation, "samplers",
                       json_pack("{sisiss}", "input", input, "output", output, "interpolation",
                                 gl_interpolations[lone_spline ? MR_STEP : track.interpolation]));
}

static void put_channel(writer *self, json_t *animation, const mr_track *track, int node,
                        float seconds)
{
    /* The first channel runs to the clip's end, which glTF does not store. */
    int sampler =
        put_sampler(self, animation, *track, json_object_get(animation, "channels") ? 0 : seconds);
    mr_put_item(&self->out, animation, "channels",
                json_pack("{sis{siss}}", "sampler", sampler, "target", "node", node, "path",
                          gl_paths[track->property]));
}

static void put_clip(writer *self, const mr_clip *clip)
{
    json_t *animation = json_pack("{so}", "name", mr_json_text(clip->name));
    uint8_t *done = MR_NEW(self->job->arena, uint8_t, self->model->bone_count);
    for (int at = clip->track_count - 1; done && at >= 0;
         at--) { /* of two tracks for one thing, the later acts */
        const mr_track *track = &clip->tracks[at];
        if (done[track->bone] >> track->property & 1)
            continue;
        done[track->bone] |= (uint8_t)(1U << track->property);
        if (track->property != MR_ANIMATES_WEIGHTS)
            put_channel(self, animation, track, track->bone, clip->seconds);
        for (int holder = 0; track->property == MR_ANIMATES_WEIGHTS && holder < self->holder_count;
             holder++)
            if (self->holders[holder].key[2] == track->bone &&
                self->holders[holder].key[3] == track->components)
                put_channel(self, animation, track, self->holders[holder].node, clip->seconds);
    }
    mr_release(self->job->arena, done);
    if (json_object_get(animation, "channels")) {
        mr_put_item(&self->out, self->out.root, "animations", animation);
        return;
    }
    mr_warn(self->job->context, mr_model_place(self->model, 0), "dropped-clips",
            "clip \"%s\" moves nothing, and glTF cannot hold such a clip", clip->name);
    json_decref(animation);
}

static void write_document(mr_export *job, bool is_binary)
{
    writer self = {job, job->model, .is_binary = is_binary};
    const marrow_model *model = job->model;
    if (!mr_prepare_exchange(job, false, &self.exchange))
        return;
    self.image_of = MR_NEW(job->arena, int, model->texture_count);
    self.primitives = MR_NEW(job->arena, json_t *, self.exchange.piece_count);
    self.holders = MR_NEW(job->arena, struct holder, self.exchange.piece_count);
    if (!self.image_of || !self.primitives || !self.holders)
        return;
    self.out = mr_begin_gltf(job->arena);
    mr_put(&self.out, self.out.root, "scene", json_integer(0));
    mr_put_item(&self.out, self.out.root, "scenes",
                json_pack("{sos[i]}", "name", mr_json_text(mr_model_name(model)), "nodes",
                          model->bone_order[0]));
    for (int at = 0; at < model->bone_count; at++) {
        mr_put_item(&self.out, self.out.root, "nodes",
                    json_pack("{so}", "name", mr_json_text(model->bones[at].name)));
        mr_put_transform(&self.out, item_of(&self, "nodes", at), &model->bones[at].rest);
    }
    for (int at = 0; at < model->bone_count; at++)
        if (model->bones[at].parent != MR_NONE)
            add_child(&self, model->bones[at].parent, at);
    put_meshes(&self);
    for (int at = 0; at < self.exchange.skin_count; at++)
        put_skin(&self, &self.exchange.skins[at]);
    for (int at = 0; at < model->material_count; at++)
        put_material(&self, self.exchange.material_names[at], &self.exchange.looks[at]);
    for (int at = 0; at < model->clip_count; at++)
        put_clip(&self, &model->clips[at]);
    if (!self.out.finite)
        mr_refuse_overflow(job->context, model);

    const char *buffer_file =
        is_binary ? NULL : mr_name_beside(job, mr_path_stem(job->arena, job->path), ".bin");
    FILE *buffer = buffer_file && self.out.size ? mr_open_beside(job, buffer_file) : NULL;
    if (buffer)
        fwrite(self.out.buffer, 1, self.out.size, buffer);
    mr_finish_gltf(&self.out, job->stream,
                   buffer_file ? mr_percent_encoded(job->arena, buffer_file) : NULL);
}

void mr_glb_write(mr_export *job)
{
    write_document(job, true);
}

void mr_gltf_write(mr_export *job)
{
    write_document(job, false);
}
