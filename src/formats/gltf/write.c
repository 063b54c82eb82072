/* A node for each bone, in the same order; then meshes, skins, materials, lights, cameras and
 * clips. */
#include "base/path.h"
#include "formats/gltf/gltf.h"
#include "formats/gltf/writer.h"

static void put_nodes(mr_gltf_writer *self)
{
    const marrow_model *model = self->model;
    mr_gltf_builder *out = &self->out;
    mr_put(out, out->root, "scene", json_integer(0));
    mr_put_item(out, out->root, "scenes",
                json_pack("{so}", "name", mr_json_text(mr_model_name(model))));
    for (int at = 0; at < self->node_bones; at++) {
        mr_put_item(out, out->root, "nodes",
                    json_pack("{so}", "name", mr_json_text(model->bones[at].name)));
        mr_put_transform(out, mr_gltf_item_of(self, "nodes", at), &model->bones[at].rest);
    }
    for (int at = 0; at < self->node_bones; at++) {
        if (model->bones[at].parent == MR_NONE)
            mr_put_item(out, mr_gltf_item_of(self, "scenes", 0), "nodes", json_integer(at));
        else
            mr_gltf_add_child(self, model->bones[at].parent, at);
    }
}

static void write_document(mr_export *job, bool is_binary)
{
    mr_gltf_writer self = {job, job->model, .exchange = *job->exchange, .is_binary = is_binary};
    const marrow_model *model = job->model;
    self.image_of = MR_NEW(job->arena, int, model->texture_count);
    self.primitives = MR_NEW(job->arena, json_t *, self.exchange.piece_count);
    self.holders = MR_NEW(job->arena, struct mr_mesh_holder, self.exchange.piece_count);
    self.first_morphed = MR_NEW(job->arena, const struct mr_mesh_holder *, model->bone_count);
    self.first_switched = MR_NEW(job->arena, const struct mr_mesh_holder *, model->mesh_node_count);
    if (!self.image_of || !self.primitives || !self.holders || !self.first_morphed ||
        !self.first_switched)
        return;
    self.out = mr_begin_gltf(job->arena);
    if (model->origin.copyright)
        mr_put_at(&self.out, self.out.root, "asset/copyright",
                  mr_json_text(model->origin.copyright));
    mr_gltf_find_instances(&self);
    put_nodes(&self);
    mr_gltf_put_meshes(&self);
    for (int at = 0; at < self.exchange.skin_count; at++)
        mr_gltf_put_skin(&self, &self.exchange.skins[at]);
    mr_gltf_put_materials(&self);
    mr_gltf_put_staging(&self);
    for (int at = 0; at < model->clip_count; at++) {
        const mr_clip clip = mr_gltf_aim_switches(&self, &model->clips[at]);
        mr_gltf_put_clip(&self, &clip);
        mr_release(job->arena, clip.channels);
    }
    mr_gltf_report_switches(&self);
    if (mr_export_is_sound(job))
        mr_gltf_put_extras(&self);
    if (!self.out.finite)
        mr_refuse_overflow(job->context, model);

    const char *buffer_file = is_binary ? NULL : mr_name_side_file(&job->files, job->stem, ".bin");
    if (buffer_file && self.out.size)
        buffer_file =
            mr_add_side_file(&job->files, buffer_file, (mr_bytes){self.out.buffer, self.out.size});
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
