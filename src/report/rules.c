/* Lists the rules, and calls each on its items. */
#include "report/rules.h"
#include "os/locale.h"

#include <stdarg.h>

static const mr_rule *rule_at(size_t index)
{
    static const mr_rule *const tables[] = {mr_reading_rules, mr_format_rules, mr_console_rules,
                                            mr_banner_rules, mr_menu_rules};
    for (int table = 0; table < MR_COUNT(tables); table++)
        for (const mr_rule *rule = tables[table]; rule->facts.code; rule++)
            if (index-- == 0)
                return rule;
    return NULL;
}

const marrow_rule *marrow_rule_at(size_t index)
{
    const mr_rule *rule = rule_at(index);
    return rule ? &rule->facts : NULL;
}

mr_advice mr_subject_of(const marrow_model *model, const int *first_mesh, mr_scope scope, int index)
{
    static const char *const nouns[] = {"the file", "model",    "bone",    "shape",     "shape",
                                        "mesh",     "material", "texture", "the sound", "the icon"};
    bool is_shape = scope == MR_EACH_SHAPE || scope == MR_EACH_SET;
    int mesh = is_shape ? first_mesh[index] : scope == MR_EACH_MESH ? index : MR_NONE;
    const char *name = scope == MR_EACH_MODEL      ? model->submodels[index].name
                       : scope == MR_EACH_BONE     ? model->bones[index].name
                       : scope == MR_EACH_MATERIAL ? model->materials[index].name
                       : scope == MR_EACH_TEXTURE  ? model->textures[index].name
                       : mesh != MR_NONE           ? model->meshes[mesh].node_name
                                                   : "";
    mr_advice subject;
    char shown[160];
    int length = snprintf(subject.text, sizeof subject.text,
                          is_shape || mesh != MR_NONE ? "%s %d" : "%s", nouns[scope], index);
    if (*name)
        snprintf(subject.text + length, sizeof subject.text - (size_t)length,
                 mesh != MR_NONE ? " of \"%s\"" : " \"%s\"",
                 mr_printable(shown, sizeof shown, name));
    return subject;
}

void mr_find_at(const mr_inspection *at, mr_location location, const char *format, ...)
{
    const mr_extras *extras = at->mesh       ? &at->mesh->extras
                              : at->shape    ? &at->shape->extras
                              : at->bone     ? &at->bone->extras
                              : at->material ? &at->material->extras
                              : at->texture  ? &at->texture->extras
                              : at->submodel ? &at->submodel->extras
                                             : &at->model->extras;
    char text[768];
    va_list arguments;
    va_start(arguments, format);
    os_vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    mr_advice subject = mr_subject_of(at->model, at->first_mesh, at->rule->scope, at->index);
    if (!mr_is_located(location))
        location = at->set ? at->set->location : extras->location;
    mr_place place = mr_place_at(at->model, location);
    place.file = extras->file ? extras->file : place.file;
    place.subject = at->rule->scope == MR_EACH_FILE ? NULL : subject.text;
    (at->rule->facts.severity == MARROW_ERROR ? mr_error : mr_warn)(
        at->context, place, at->rule->facts.code, "%s %s", subject.text, text);
}

static int count_of(const marrow_model *model, mr_scope scope)
{
    /* The rules for models and textures are not for a sound or an icon. */
    const int counts[] = {!mr_is_only_sound(model) && !model->icon,
                          model->submodel_count,
                          model->bone_count,
                          model->shape_count,
                          model->shape_count,
                          model->mesh_count,
                          model->material_count,
                          model->icon ? 0 : model->texture_count,
                          model->sound != NULL,
                          model->icon != NULL};
    return counts[scope];
}

static void check_item(mr_inspection at, int index)
{
    const marrow_model *model = at.model;
    mr_scope scope = at.rule->scope;
    /* Converting leaves such a texture out. */
    if (scope == MR_EACH_TEXTURE && at.rule->facts.profile != MARROW_PROFILE_FORMAT &&
        at.texture_uses[index] == MR_USED_BY_PBR)
        return;
    at.index = index;
    at.submodel = scope == MR_EACH_MODEL ? &model->submodels[index] : NULL;
    at.bone = scope == MR_EACH_BONE ? &model->bones[index] : NULL;
    at.texture = scope == MR_EACH_TEXTURE ? &model->textures[index] : NULL;
    at.material = scope == MR_EACH_MATERIAL ? &model->materials[index] : NULL;
    at.shape = scope == MR_EACH_SHAPE || scope == MR_EACH_SET ? &model->shapes[index] : NULL;
    if (scope == MR_EACH_MESH) {
        at.mesh = &model->meshes[index];
        if (at.mesh->shape == MR_NONE || at.mesh->material == MR_NONE)
            return;
        at.shape = &model->shapes[at.mesh->shape];
        at.material = &model->materials[at.mesh->material];
    }
    if (at.shape && !at.shape->vertices)
        return;
    for (int set = 0; at.shape && scope == MR_EACH_SET && set < at.shape->set_count; set++) {
        at.set = &at.shape->sets[set];
        at.rule->check(&at);
    }
    if (scope != MR_EACH_SET)
        at.rule->check(&at);
}

/* Instances share their geometry, and so its faults. */
static bool *find_repeats(const mr_inspection *at)
{
    const marrow_model *model = at->model;
    bool *repeats = MR_NEW(at->arena, bool, model->shape_count);
    const void *(*keys)[2] = mr_alloc(at->arena, (size_t)model->shape_count, sizeof *keys);
    mr_map seen = {0};
    for (int index = 0; repeats && keys && index < model->shape_count; index++) {
        const mr_shape *shape = &model->shapes[index];
        if (shape->set_count != 1 || shape->sets->skinning != MR_SKIN_NONE)
            continue;
        keys[index][0] = shape->vertices;
        keys[index][1] = shape->sets->streams;
        repeats[index] = mr_map_get(&seen, keys[index], sizeof *keys) != MR_NONE;
        mr_map_put(at->arena, &seen, keys[index], sizeof *keys, index);
    }
    return repeats;
}

void mr_run_rules(mr_inspection *at, marrow_profile profile)
{
    const bool *repeats = find_repeats(at);
    for (size_t number = 0; repeats && (at->rule = rule_at(number)); number++) {
        mr_scope scope = at->rule->scope;
        marrow_profile own = at->rule->facts.profile;
        bool applies = own <= profile || (own == MARROW_PROFILE_BANNER && at->is_in_banner);
        for (int index = 0; at->rule->check && applies && index < count_of(at->model, scope);
             index++)
            if ((scope != MR_EACH_SHAPE && scope != MR_EACH_SET) || !repeats[index])
                check_item(*at, index);
    }
}
