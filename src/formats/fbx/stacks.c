#include "formats/fbx/stacks.h"

enum { LONGEST_KEY = 256 };

/* The object's address, and then as much of the name as there is room for. */
static size_t make_key(uint8_t key[LONGEST_KEY], const mr_fbx_object *target, mr_bytes property)
{
    uintptr_t address = (uintptr_t)target;
    size_t length = MR_MIN(property.size, LONGEST_KEY - sizeof address);
    memcpy(key, &address, sizeof address);
    if (length)
        memcpy(key + sizeof address, property.bytes, length);
    return sizeof address + length;
}

mr_fbx_driver *mr_fbx_driver_of(const mr_fbx_stack *stack, const mr_fbx_object *target,
                                mr_bytes property)
{
    uint8_t key[LONGEST_KEY];
    int index = mr_map_get(&stack->by_property, key, make_key(key, target, property));
    return index == MR_NONE ? NULL : stack->drivers[index];
}

void mr_fbx_add_driver(mr_fbx *fbx, mr_fbx_stack *stack, const mr_fbx_driver *made)
{
    /* Stacks may share layers, so a small file could make endless drivers. */
    enum { COST = 50 };
    mr_arena *scratch = fbx->import->scratch;
    uint8_t key[LONGEST_KEY];
    size_t size = make_key(key, made->target, made->property);
    int index = mr_map_get(&stack->by_property, key, size);
    mr_fbx_driver *driver = mr_import_allows_samples(fbx->import, COST)
                                ? mr_copy(scratch, made, 1, sizeof *made)
                                : NULL;
    if (driver && index != MR_NONE) {
        /* Of two in one layer, the first counts. */
        if (stack->tops[index]->layer != driver->layer)
            stack->tops[index] = stack->tops[index]->above = driver;
        return;
    }
    const uint8_t *kept = driver ? mr_copy(scratch, key, size, 1) : NULL;
    index = stack->driver_count;
    if (kept && MR_RESERVE(scratch, stack->tops, (size_t)index + 1) &&
        MR_RESERVE(scratch, stack->drivers, (size_t)index + 1) &&
        mr_map_put(scratch, &stack->by_property, kept, size, index))
        stack->drivers[index] = stack->tops[stack->driver_count++] = driver;
}

static int component_of(mr_bytes name)
{
    return mr_fbx_says(name, "d|Y") ? 1 : mr_fbx_says(name, "d|Z") ? 2 : 0;
}

/* All of a driver but its target and its layer. */
static const mr_fbx_driver *read_curve_node(mr_fbx *fbx, mr_fbx_object *node)
{
    mr_fbx_driver driver = {.constants = {NAN, NAN, NAN}, .location = node->record->location};
    if (node->made)
        return node->made;
    for (const mr_fbx_record *item = node->own.list ? node->own.list->first_child : NULL; item;
         item = item->next) {
        mr_bytes name = mr_fbx_text(&fbx->file, item);
        mr_fbx_property given = mr_fbx_get_named(fbx, node, name);
        if (mr_bytes_start_with(name, "d|") && given.count)
            driver.constants[component_of(name)] = given.numbers[0];
    }
    MR_FBX_SOURCES(link, node, MR_FBX_CURVE, NULL) {
        mr_fbx_object *curve = link->source;
        /* One that has no keys is marked with itself, so that it is read only once. */
        if (!curve->made && !(curve->made = mr_fbx_read_curve(fbx, curve->record)))
            curve->made = curve;
        if (curve->made != curve)
            driver.curves[component_of(link->property)] = curve->made;
    }
    return node->made = mr_copy(fbx->import->scratch, &driver, 1, sizeof driver);
}

static void read_layer(mr_fbx *fbx, mr_fbx_object *object, bool is_first, mr_fbx_stack *stack)
{
    int mode = mr_fbx_whole(fbx, object, "BlendMode", MR_FBX_ADDS);
    mr_fbx_layer *layer = MR_NEW(fbx->import->scratch, mr_fbx_layer, 1);
    if (!layer)
        return;
    *layer = (mr_fbx_layer){mode == 1   ? MR_FBX_OVERRIDES
                            : mode == 2 ? MR_FBX_MIXES
                                        : MR_FBX_ADDS,
                            is_first, mr_fbx_whole(fbx, object, "RotationAccumulationMode", 0) == 0,
                            mr_fbx_whole(fbx, object, "ScaleAccumulationMode", 0) == 0,
                            mr_fbx_real(fbx, object, "Weight", 100)};
    MR_FBX_SOURCES(link, object, MR_FBX_CURVE_NODE, NULL) {
        const mr_fbx_driver *shared = read_curve_node(fbx, link->source);
        for (const mr_fbx_link *use = shared ? link->source->destinations : NULL;
             use && mr_import_allows_samples(fbx->import, 1); use = use->next_destination) {
            mr_fbx_driver driver = *shared;
            driver.target = use->destination;
            driver.property = use->property;
            driver.layer = layer;
            if (driver.target == object && mr_fbx_says(driver.property, "Weight"))
                layer->weight_driver = mr_copy(fbx->import->scratch, &driver, 1, sizeof driver);
            else if (driver.property.size && driver.target->kind != MR_FBX_LAYER)
                mr_fbx_add_driver(fbx, stack, &driver);
        }
    }
}

static bool take_span(const mr_fbx *fbx, const mr_fbx_record *record, mr_fbx_stack *stack)
{
    mr_fbx_array times = mr_fbx_read_array(&fbx->file, record, MR_FBX_DOUBLES);
    stack->start = times.count > 1 ? times.doubles[0] : 0;
    stack->stop = times.count > 1 ? times.doubles[1] : 0;
    return stack->stop > stack->start;
}

static bool property_span(const mr_fbx *fbx, mr_fbx_object *object, const char *start,
                          const char *stop, mr_fbx_stack *stack)
{
    stack->start = object ? mr_fbx_real(fbx, object, start, 0) : 0;
    stack->stop = object ? mr_fbx_real(fbx, object, stop, 0) : 0;
    return stack->stop > stack->start;
}

static void span_the_keys(mr_fbx_stack *stack)
{
    double start = INFINITY, stop = -INFINITY;
    for (int at = 0; at < 3 * stack->driver_count; at++) {
        for (const mr_fbx_driver *driver = stack->drivers[at / 3]; driver; driver = driver->above) {
            const mr_fbx_curve *curve = driver->curves[at % 3];
            start = curve ? fmin(start, curve->keys->time) : start;
            stop = curve ? fmax(stop, curve->keys[curve->count - 1].time) : stop;
        }
    }
    stack->start = stop >= start ? start : 0;
    stack->stop = stop >= start ? stop : 0;
}

/* Either of the two may be NULL. */
static void find_span(const mr_fbx *fbx, mr_fbx_object *object, const mr_fbx_record *take,
                      mr_fbx_stack *stack)
{
    if (!property_span(fbx, object, "LocalStart", "LocalStop", stack) &&
        !take_span(fbx, mr_fbx_child(take, "LocalTime"), stack) &&
        !property_span(fbx, object, "ReferenceStart", "ReferenceStop", stack) &&
        !take_span(fbx, mr_fbx_child(take, "ReferenceTime"), stack))
        span_the_keys(stack);
}

static void read_stack(mr_fbx *fbx, mr_fbx_object *object, mr_fbx_stack *stack)
{
    bool is_first = true;
    stack->name = mr_fbx_name(fbx, object);
    MR_FBX_SOURCES(link, object, MR_FBX_LAYER, NULL) {
        if (!mr_fbx_whole(fbx, link->source, "Mute", 0) && mr_import_allows_samples(fbx->import, 1))
            read_layer(fbx, link->source, is_first, stack);
        is_first = false;
    }
}

int mr_fbx_read_stacks(mr_fbx *fbx, mr_fbx_stack **stacks)
{
    mr_arena *scratch = fbx->import->scratch;
    const mr_fbx_record **takes = NULL;
    mr_map take_names = {0};
    int take_count = 0, count = 0;
    MR_FBX_EACH(take, mr_fbx_child(&fbx->file.root, "Takes"), "Take") {
        mr_bytes name = mr_fbx_text(&fbx->file, take);
        if (!MR_APPEND(scratch, takes, take_count))
            return 0;
        takes[take_count - 1] = take;
        mr_map_put(scratch, &take_names, name.bytes, name.size, take_count - 1);
    }
    MR_FBX_OBJECTS(object, fbx) {
        mr_fbx_stack *stack =
            object->kind == MR_FBX_STACK ? MR_APPEND(scratch, *stacks, count) : NULL;
        if (!stack)
            continue;
        int take = mr_map_get(&take_names, object->name.bytes, object->name.size);
        read_stack(fbx, object, stack);
        find_span(fbx, object, takes && take != MR_NONE ? takes[take] : NULL, stack);
    }
    enum { FIRST_WITH_STACKS = 7000 };
    for (int at = 0; fbx->file.version < FIRST_WITH_STACKS && at < take_count; at++) {
        mr_fbx_stack *stack = MR_APPEND(scratch, *stacks, count);
        if (!stack)
            break;
        mr_fbx_read_take(fbx, takes[at], stack);
        find_span(fbx, NULL, takes[at], stack);
    }
    return count;
}
