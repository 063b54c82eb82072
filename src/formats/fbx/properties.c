/* An object's properties. Exporters leave out those that equal their template's. */

#include "formats/fbx/document.h"

mr_fbx_properties mr_fbx_properties_in(const mr_fbx_record *record)
{
    const mr_fbx_record *list = mr_fbx_child(record, "Properties70");
    return (mr_fbx_properties){list ? list : mr_fbx_child(record, "Properties60")};
}

static const mr_fbx_record *find(const mr_fbx *fbx, mr_fbx_properties *set, mr_bytes name)
{
    mr_arena *scratch = fbx->import->scratch;
    int count = 0;
    for (const mr_fbx_record *item = set->list && !set->items ? set->list->first_child : NULL;
         item && MR_APPEND(scratch, set->items, count); item = item->next) {
        mr_bytes own = mr_fbx_text(&fbx->file, item);
        set->items[count - 1] = item;
        mr_map_put(scratch, &set->by_name, own.bytes, own.size, count - 1);
    }
    int index =
        set->items && name.size ? mr_map_get(&set->by_name, name.bytes, name.size) : MR_NONE;
    return index == MR_NONE ? NULL : set->items[index];
}

static mr_fbx_property decode(const mr_fbx *fbx, const mr_fbx_record *record, bool is_own)
{
    mr_fbx_property property = {true, is_own};
    mr_bytes values = record->values;
    int heading = mr_fbx_says(record->name, "P") ? 4 : 3;
    mr_fbx_value value = {0};
    while (heading-- > 0)
        value = mr_fbx_take(&fbx->file, &values);
    property.is_users = value.kind == MR_FBX_TEXT && mr_bytes_hold(value.text, "U");
    while (property.count < 3 && (value = mr_fbx_take(&fbx->file, &values)).kind == MR_FBX_NUMBER) {
        bool is_finite = mr_fits_float(value.number);
        if (!is_finite)
            mr_warn(fbx->import->context, mr_place_at(fbx->import->model, record->location),
                    "not-finite",
                    "a property has a number that is not finite, which is read as 0; mend it in "
                    "the modelling program");
        property.numbers[property.count++] = is_finite ? value.number : 0;
    }
    if (value.kind == MR_FBX_BROKEN)
        mr_fbx_fault(&fbx->file, record->location,
                     "a property has \"%.*s\" where a value should be",
                     (int)MR_MIN(value.text.size, 40),
                     value.text.size ? (const char *)value.text.bytes : "");
    property.text = value.kind == MR_FBX_TEXT ? value.text : (mr_bytes){0};
    return property;
}

mr_fbx_property mr_fbx_get_named(const mr_fbx *fbx, mr_fbx_object *object, mr_bytes name)
{
    const mr_fbx_record *own = find(fbx, &object->own, name),
                        *found = own || !object->defaults ? own : find(fbx, object->defaults, name);
    return found ? decode(fbx, found, own != NULL) : (mr_fbx_property){0};
}

mr_fbx_property mr_fbx_get(const mr_fbx *fbx, mr_fbx_object *object, const char *name)
{
    return mr_fbx_get_named(fbx, object, (mr_bytes){(const uint8_t *)name, strlen(name)});
}

double mr_fbx_real(const mr_fbx *fbx, mr_fbx_object *object, const char *name, double otherwise)
{
    mr_fbx_property property = mr_fbx_get(fbx, object, name);
    return property.count ? property.numbers[0] : otherwise;
}

int mr_fbx_whole(const mr_fbx *fbx, mr_fbx_object *object, const char *name, int otherwise)
{
    double number = mr_fbx_real(fbx, object, name, otherwise);
    return fabs(number) <= INT32_MAX ? (int)number : otherwise;
}

bool mr_fbx_vector(const mr_fbx *fbx, mr_fbx_object *object, const char *name, double otherwise,
                   double vector[3])
{
    mr_fbx_property property = mr_fbx_get(fbx, object, name);
    for (int at = 0; at < 3; at++)
        vector[at] = at < property.count   ? property.numbers[at]
                     : property.count == 1 ? property.numbers[0]
                                           : otherwise;
    return property.count > 0;
}
