/* Everything is identified by number, so a file's names appear only in `name` attributes and
 * extras. */
#include "formats/dae/dae.h"
#include "formats/dae/writer.h"
#include "formats/printing.h"

/* Blender takes the node above the joints for their armature, and a skin to be in that node's
 * space. So the joints must reach up to the root. */
static void extend_joints_to_root(const mr_dae_writer *self)
{
    for (int at = self->model->bone_count - 1; at >= 0; at--) {
        int bone = self->model->bone_order[at], parent = self->model->bones[bone].parent;
        if (parent != MR_NONE)
            self->exchange.is_joint[parent] |= self->exchange.is_joint[bone];
    }
}

void mr_dae_write(mr_export *job)
{
    mr_printer printer = mr_printer_for(job);
    mr_dae_writer self = {job, job->model, job->stream, &printer, *job->exchange};
    extend_joints_to_root(&self);
    /* The dates are required, and fixed so that the same input gives the same bytes. */
    fputs("<?xml version=\"1.0\" encoding=\"utf-8\"?>\n<COLLADA "
          "xmlns=\"http://www.collada.org/2005/11/COLLADASchema\" version=\"1.4.1\">\n"
          "<asset><contributor><authoring_tool>Marrow</authoring_tool></"
          "contributor><created>1970-01-01T00:00:00</created>"
          "<modified>1970-01-01T00:00:00</modified><up_axis>Y_UP</up_axis></asset>\n",
          self.stream);
    mr_dae_print_materials(&self);
    mr_dae_print_shapes(&self);
    mr_dae_print_clips(&self);
    mr_dae_print_scene(&self);
    fputs("</COLLADA>\n", self.stream);
}
