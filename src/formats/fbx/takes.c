/* Animation in 6100, where a take holds its objects' curves as nested channels. */
#include "formats/fbx/stacks.h"

static void read_component(const mr_fbx *fbx, const mr_fbx_record *channel, int component,
                           mr_fbx_driver *driver)
{
    driver->constants[component] = mr_fbx_number(&fbx->file, mr_fbx_child(channel, "Default"), NAN);
    if (mr_fbx_child(channel, "Key"))
        driver->curves[component] = mr_fbx_read_curve(fbx, channel);
}

static void read_channel(mr_fbx *fbx, mr_fbx_stack *stack, mr_fbx_object *target,
                         const mr_fbx_record *channel, mr_bytes property)
{
    static const mr_fbx_layer only = {.is_first = true};
    mr_fbx_driver driver = {target, property, &only, .constants = {NAN, NAN, NAN},
                            channel->location};
    int count = 0;
    MR_FBX_EACH(part, channel, "Channel") {
        mr_bytes name = mr_fbx_text(&fbx->file, part);
        bool is_axis = name.size == 1 && name.bytes[0] >= 'X' && name.bytes[0] <= 'Z';
        if (count < 3)
            read_component(fbx, part, is_axis ? name.bytes[0] - 'X' : count, &driver);
        count++;
    }
    if (count == 0)
        read_component(fbx, channel, 0, &driver);
    mr_fbx_add_driver(fbx, stack, &driver);
}

static void read_transform(mr_fbx *fbx, mr_fbx_stack *stack, mr_fbx_object *target,
                           const mr_fbx_record *transform)
{
    static const char *const names[][2] = {
        {"T", "Lcl Translation"}, {"R", "Lcl Rotation"}, {"S", "Lcl Scaling"}};
    MR_FBX_EACH(channel, transform, "Channel") {
        mr_bytes name = mr_fbx_text(&fbx->file, channel);
        for (int at = 0; at < MR_COUNT(names); at++)
            if (mr_fbx_says(name, names[at][0]))
                name = (mr_bytes){(const uint8_t *)names[at][1], strlen(names[at][1])};
        read_channel(fbx, stack, target, channel, name);
    }
}

void mr_fbx_read_take(mr_fbx *fbx, const mr_fbx_record *take, mr_fbx_stack *stack)
{
    const char *name = mr_fbx_string(&fbx->file, mr_fbx_text(&fbx->file, take));
    stack->name = mr_import_name(fbx->import, take->location, name, strlen(name));
    for (const mr_fbx_record *entry = take->first_child; entry; entry = entry->next) {
        mr_bytes values = entry->values;
        mr_fbx_object *target = mr_fbx_object_for(fbx, mr_fbx_take(&fbx->file, &values));
        if (!target && mr_fbx_child(entry, "Channel"))
            mr_warn(fbx->import->context, mr_place_at(fbx->import->model, entry->location),
                    "unresolved-reference",
                    "the take animates \"%.200s\", which the file lacks; export it again",
                    mr_fbx_string(&fbx->file, mr_fbx_text(&fbx->file, entry)));
        MR_FBX_EACH(channel, target ? entry : NULL, "Channel") {
            mr_bytes property = mr_fbx_text(&fbx->file, channel);
            if (mr_fbx_says(property, "Transform"))
                read_transform(fbx, stack, target, channel);
            else
                read_channel(fbx, stack, target, channel, property);
        }
    }
}
