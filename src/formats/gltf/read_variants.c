/* KHR_materials_variants. */
#include "formats/gltf/document.h"
#include "formats/gltf/format.h"

void mr_read_variant_names(mr_gltf *gltf)
{
    mr_value list = mr_descendant(&gltf->root, GL_MATERIALS(variants) "variants");
    int count = mr_length(&list);
    const char **names = count ? MR_NEW(gltf->arena, const char *, count) : NULL;
    mr_namer namer = {gltf->arena};
    for (int at = 0; names && at < count; at++) {
        mr_value variant = mr_item(&list, at);
        names[at] = mr_unique_name(&namer, mr_name_of(gltf, &variant, "variant", at));
    }
    gltf->model->variants = names;
    gltf->model->variant_count = names ? count : 0;
}

static int variant_at(mr_gltf *gltf, const mr_value *link)
{
    double number = json_number_value(link->json);
    if (json_is_number(link->json) && number >= 0 && number < gltf->model->variant_count &&
        number == floor(number))
        return (int)number;
    mr_expected(gltf, link, "an index into the file's variants");
    return MR_NONE;
}

const mr_variant_choice *mr_read_choices(mr_gltf *gltf, const mr_value *primitive, int *count)
{
    mr_value mappings = mr_descendant(primitive, GL_MATERIALS(variants) "mappings");
    mr_variant_choice *choices = NULL;
    mr_map seen = {0};
    *count = 0;
    for (int at = 0; at < mr_length(&mappings) && mr_gltf_is_sound(gltf); at++) {
        mr_value mapping = mr_item(&mappings, at), link = mr_json_member(&mapping, "material"),
                 variants = mr_json_member(&mapping, "variants");
        int material = mr_index_in(gltf, &link, "materials");
        for (int k = 0; k < mr_length(&variants) && mr_gltf_is_sound(gltf); k++) {
            mr_value item = mr_item(&variants, k);
            int variant = variant_at(gltf, &item);
            /* A variant that is listed twice keeps its first material. */
            if (variant != MR_NONE &&
                mr_map_get_name(&seen, gltf->model->variants[variant]) == MR_NONE &&
                mr_map_put_name(gltf->arena, &seen, gltf->model->variants[variant], material) &&
                MR_APPEND(gltf->arena, choices, *count))
                choices[*count - 1] = (mr_variant_choice){variant, material};
        }
    }
    mr_map_release(gltf->arena, &seen);
    return choices;
}
