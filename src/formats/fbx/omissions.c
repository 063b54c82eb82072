/* Names what the file holds and the model does not. */
#include "formats/fbx/reader.h"
#include "io/find.h"

static const struct {
    const char *subclass, *what, *advice;
} unread[] = {
    {"NurbsSurface", "the NURBS surface", "convert it to polygons before exporting"},
    {"TrimNurbsSurface", "the NURBS surface", "convert it to polygons before exporting"},
    {"Nurbs", "the NURBS surface", "convert it to polygons before exporting"},
    {"Nurb", "the NURBS surface", "convert it to polygons before exporting"},
    {"Patch", "the patch", "convert it to polygons before exporting"},
    {"Subdiv", "the subdivision surface", "convert it to polygons before exporting"},
    {"NurbsCurve", "the curve", "convert it to polygons if it should be seen"},
    {"Line", "the curve", "convert it to polygons if it should be seen"},
    {"VertexCacheDeformer", "the vertex cache", "animate the mesh with bones or blend shapes"},
    {"LodGroup", "the choice among the levels of detail of",
     "all are shown, so hide those that you do not want"},
};

/* Geometry often has no name, and its model does. */
static const mr_fbx_object *named_for(const mr_fbx_object *object)
{
    for (const mr_fbx_link *link = object->destinations; link && !object->name.size;
         link = link->next_destination)
        if (link->destination->kind == MR_FBX_MODEL)
            return link->destination;
    return object;
}

static void report_subclass(const mr_fbx *fbx, const mr_fbx_object *object)
{
    if (object->kind == MR_FBX_ATTRIBUTE ||
        (object->kind == MR_FBX_MODEL && mr_fbx_first_source(object, MR_FBX_GEOMETRY, NULL)))
        return;
    for (int at = 0; at < MR_COUNT(unread); at++)
        if (mr_fbx_says(object->subclass, unread[at].subclass))
            mr_fbx_leave_out(fbx, named_for(object), unread[at].what, unread[at].advice);
}

static double number_in(const mr_fbx *fbx, const mr_fbx_object *object, const char *name)
{
    return mr_fbx_number(&fbx->file, mr_fbx_child(object->record, name), 0);
}

static void report_object(const mr_fbx *fbx, mr_fbx_object *object)
{
    report_subclass(fbx, object);
    if ((object->kind == MR_FBX_GEOMETRY || object->kind == MR_FBX_MODEL) &&
        number_in(fbx, object, "Smoothness") >= 2 &&
        number_in(fbx, object, "PreviewDivisionLevels") +
                number_in(fbx, object, "RenderDivisionLevels") >
            0)
        mr_fbx_leave_out(fbx, named_for(object), "the subdivision of",
                         "its cage is shown, so apply the smoothing before exporting");
    if (object->kind == MR_FBX_CONSTRAINT && !mr_fbx_says(object->subclass, "Character") &&
        !mr_fbx_says(mr_fbx_text(&fbx->file, mr_fbx_child(object->record, "Type")), "Character"))
        mr_fbx_leave_out(fbx, object, "the constraint", "bake the animation when exporting");
    if (object->kind == MR_FBX_MODEL && mr_fbx_whole(fbx, object, "QuaternionInterpolate", 0))
        mr_fbx_leave_out(fbx, object, "the interpolation by quaternions of",
                         "its angles are interpolated, so bake the animation when exporting");
    if (object->kind == MR_FBX_GEOMETRY && mr_fbx_says(object->subclass, "Mesh") &&
        !object->destinations)
        mr_fbx_leave_out(fbx, object, "the mesh", "no node shows it, so export the file again");
}

static bool changes(const mr_fbx_driver *driver)
{
    for (; driver; driver = driver->above)
        for (int at = 0; at < 3; at++)
            if (driver->curves[at] && driver->curves[at]->lowest < driver->curves[at]->highest)
                return true;
    return false;
}

/* A user's own properties mean nothing outside the program, and a node without a mesh shows
 * nothing.
 */
static void report_driver(const mr_fbx *fbx, const mr_fbx_stack *stack, const mr_fbx_driver *driver)
{
    const mr_fbx_object *target = named_for(driver->target);
    if (driver->is_used || !changes(driver) || driver->target->kind == MR_FBX_OTHER ||
        driver->target->kind == MR_FBX_CONSTRAINT ||
        (driver->target->kind == MR_FBX_MODEL && !driver->target->made) ||
        mr_fbx_first_source(driver->target, MR_FBX_DEFORMER,
                            "BlendShape") || /* its sliders again */
        mr_fbx_says(driver->property, "Visibility") ||
        mr_fbx_get_named(fbx, driver->target, driver->property).is_users)
        return;
    mr_import_leaves_out(fbx->import, driver->location,
                         "only transforms, blend shapes and visibility are played",
                         "the animation of %.*s of \"%.*s\" in clip \"%.100s\"",
                         (int)MR_MIN(driver->property.size, 100), driver->property.bytes,
                         (int)MR_MIN(target->name.size, 100), target->name.bytes, stack->name);
}

/* Whatever became of a texture, no output may replace its picture. */
static void spare_pictures(const mr_fbx *fbx, const mr_fbx_object *object)
{
    const mr_import *import = fbx->import;
    const char *const records[] = {"RelativeFilename", "FileName", "Filename"};
    for (int at = 0; at < 2 * MR_COUNT(records); at++) {
        mr_bytes name = mr_fbx_text(&fbx->file, mr_fbx_child(object->record, records[at / 2]));
        if (name.size)
            mr_spare_named_file(import->context, import->scratch, import->model->path,
                                mr_fbx_string(&fbx->file, name),
                                at % 2 && import->picture_folder ? import->picture_folder
                                                                 : "textures");
    }
}

void mr_fbx_report_omissions(mr_fbx_reader *reader)
{
    mr_fbx *fbx = reader->fbx;
    size_t unused = 0;
    MR_FBX_OBJECTS(object, fbx) {
        report_object(fbx, object);
        if (object->kind == MR_FBX_TEXTURE)
            spare_pictures(fbx, object);
        unused += object->kind == MR_FBX_MATERIAL &&
                  (!object->made || ((const mr_fbx_material *)object->made)->index == MR_NONE);
    }
    if (unused)
        mr_note(reader->import->context, mr_model_place(reader->model), "unused-materials",
                "%zu material%s that no polygon has %s left out", unused, mr_plural(unused),
                unused == 1 ? "is" : "are");
    for (const mr_fbx_stack *stack = reader->stacks; stack < reader->stacks + reader->stack_count;
         stack++)
        for (int at = 0; at < stack->driver_count && mr_import_is_sound(reader->import); at++)
            report_driver(fbx, stack, stack->drivers[at]);
}
