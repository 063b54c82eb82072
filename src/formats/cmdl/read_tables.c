/* Lookup table sets and their curves. */
#include "formats/cmdl/reader.h"

/* `latest` is the frame that the next key may not come before. */
static void read_keys(mr_reader *reader, mr_element *element, mr_segment *segment, float latest)
{
    const mr_segment_layout *layout = &mr_segment_layouts[segment->interpolation];
    mr_key *read = NULL;
    int count = 0;
    mr_element *keys = mr_take_child(element, "Keys");
    for (mr_element *item = keys ? keys->first_child : NULL; item; item = item->next) {
        if (!mr_same(item->name, layout->key))
            continue;
        mr_key *key = MR_APPEND(reader->arena, read, count);
        if (!key)
            return;
        item->handling = MR_UNDERSTOOD;
        mr_read_fields(reader, item, layout->key_fields, key);
        if (key->frame < latest)
            mr_error(reader->context, mr_at(reader, item), "key-order",
                     "this key's Frame is before an earlier key's; list keys in order of Frame");
        latest = key->frame;
    }
    *segment = mr_segment_of(reader->arena, segment->interpolation, read, count);
    mr_release(reader->arena, read);
}

static void read_curve(mr_reader *reader, mr_element *element, mr_curve *curve)
{
    mr_read_fields(reader, element, mr_curve_fields, curve);
    mr_element *segments = mr_take_child(element, "Segments");
    float latest = -INFINITY;
    for (mr_element *item = segments ? segments->first_child : NULL; item; item = item->next) {
        mr_segment segment = {0};
        while (segment.interpolation < MR_INTERPOLATION_COUNT &&
               !mr_same(item->name, mr_segment_layouts[segment.interpolation].segment))
            segment.interpolation++;
        if (segment.interpolation == MR_INTERPOLATION_COUNT)
            continue;
        item->handling = MR_UNDERSTOOD;
        read_keys(reader, item, &segment, latest);
        mr_segment *added = segment.key_count
                                ? MR_APPEND(reader->arena, curve->segments, curve->segment_count)
                                : NULL;
        if (added) {
            *added = segment;
            latest = segment.times[0];
        }
    }
}

static void read_table(mr_reader *reader, mr_element *element, mr_table_set *set)
{
    mr_table table = {.name = "", .absolute = true, .size_doubled = true};
    table.curve = (mr_curve){.start = -MR_TABLE_ENTRIES, .end = MR_TABLE_ENTRIES};
    mr_read_fields(reader, element, mr_table_fields, &table);
    read_curve(reader,
               mr_take_child(mr_take_child(element, "CurveLookupTableCtr"), "SegmentsFloatCurve"),
               &table.curve);
    if (table.curve.segment_count == 0) {
        element->handling = MR_KEPT;
        mr_warn(reader->context, mr_at(reader, element), "table-without-curve",
                "the lookup table \"%s\" has no keyed curve, the only form that is known, and "
                "counts as missing; export it as a curve",
                table.name);
        return;
    }
    element->handling = MR_UNDERSTOOD;
    mr_table *added = MR_APPEND(reader->arena, set->tables, set->table_count);
    if (added)
        *added = table;
}

void mr_read_table_set(mr_reader *reader, mr_element *element)
{
    marrow_model *model = reader->model;
    mr_table_set *set = MR_APPEND(reader->arena, model->table_sets, model->table_set_count);
    if (!set)
        return;
    mr_element *inner = mr_take_child(element, "LookupTableSet");
    const char *outer_name = mr_read_string(reader, element, "Name", "");
    const char *inner_name = inner ? mr_read_string(reader, inner, "Name", "") : "";
    set->name = *outer_name ? outer_name : *inner_name ? inner_name : reader->stem;
    set->alias = *inner_name ? inner_name : set->name;

    mr_element *samplers = mr_take_child(inner, "Samplers");
    for (mr_element *item = samplers ? samplers->first_child : NULL; item; item = item->next)
        if (mr_same(item->name, "ImageLookupTableCtr"))
            read_table(reader, item, set);
    mr_read_extras(reader, element, &set->extras);
}
