/* Textures and their mip levels. */
#include <string.h>

#include "formats/cmdl/reader.h"

enum { PADDED_TO = 128 };

static bool check_description(mr_reader *reader, mr_element *element, const mr_texture *texture)
{
    mr_place place = mr_at(reader, element);
    const mr_xml_attribute *format = mr_find_attribute(element, "Format");
    if (!format || format->handling != MR_UNDERSTOOD)
        mr_error(reader->context, place, "texture-format",
                 "the texels cannot be read without a known Format; set one, such as Rgb565");
    else if (MR_MAX(texture->width, texture->height) > MARROW_MAX_IMAGE_SIDE)
        mr_error(reader->context, place, "side-limit",
                 "the texture is %dx%d, past the limit of 16,384 a side; make it smaller",
                 texture->width, texture->height);
    else if (mr_most_levels(texture->width, texture->height) == 0)
        mr_error(reader->context, place, "texture-size",
                 "a %dx%d texture is not made of whole tiles; make its Width and Height "
                 "multiples of 8",
                 texture->width, texture->height);
    else
        return true;
    return false;
}

static mr_element *next_image(mr_element *element)
{
    while (element && element->role != MR_ROLE_IMAGE)
        element = element->next;
    return element;
}

static void warn_of_excess(mr_reader *reader, const mr_element *image, size_t used)
{
    size_t padded = (used + PADDED_TO - 1) / PADDED_TO * PADDED_TO;
    if (image->content.count != used && image->content.count != padded)
        mr_warn(reader->context, mr_at(reader, image), "texture-excess",
                "%zu bytes after the texels are ignored; check Width, Height, Format and "
                "MipmapSize",
                image->content.count - used);
}

/* All the levels in one element, one after another. Returns how many are there. */
static int count_joined_levels(mr_reader *reader, const mr_texture *texture, mr_element *image)
{
    int levels = 1;
    while (levels < texture->level_count &&
           mr_level_offset(texture, levels + 1) <= image->content.count)
        levels++;
    if (levels == texture->level_count)
        warn_of_excess(reader, image, mr_level_offset(texture, levels));
    return levels;
}

/* An element for each level: appends the smaller ones to the first. */
static int join_levels(mr_reader *reader, const mr_texture *texture, mr_element *first)
{
    warn_of_excess(reader, first, mr_level_bytes(texture, 0));
    int levels = 1;
    for (mr_element *image = next_image(first->next); image && levels < texture->level_count;
         image = next_image(image->next), levels++) {
        size_t offset = mr_level_offset(texture, levels), size = mr_level_bytes(texture, levels);
        if (image->content.count < size ||
            !mr_reserve(reader->arena, &first->content.items, offset + size, 1))
            break;
        warn_of_excess(reader, image, size);
        memcpy((char *)first->content.items + offset, image->content.items, size);
        first->content.count = offset + size;
    }
    return levels;
}

static void read_levels(mr_reader *reader, mr_element *element, mr_texture *texture)
{
    mr_element *images = mr_take_child(element, "Images");
    mr_element *first = next_image(images ? images->first_child : NULL);
    size_t present = first ? first->content.count : 0;
    if (first && first->content.broken)
        return;
    if (!first || present < mr_level_bytes(texture, 0)) {
        mr_error(reader->context, mr_at(reader, first ? first : element), "texture-data",
                 "a %dx%d %s texture needs %zu bytes, but has %zu; check its size and Format, or "
                 "export it again",
                 texture->width, texture->height, mr_texel_format_name(texture->format),
                 mr_level_bytes(texture, 0), present);
        return;
    }
    int claimed = MR_MAX(texture->level_count, 1);
    texture->level_count = MR_MIN(claimed, mr_most_levels(texture->width, texture->height));

    /* SPICA fills every level's element with the whole chain. Padding can make small levels equal
     * in length too, but not in content. */
    const mr_element *second = next_image(first->next);
    bool joined =
        !second || (second->content.count == present && present >= mr_level_offset(texture, 2) &&
                    (present > PADDED_TO ||
                     memcmp(first->content.items, second->content.items, present) == 0));
    texture->level_count =
        joined ? count_joined_levels(reader, texture, first) : join_levels(reader, texture, first);
    if (texture->level_count < claimed)
        mr_warn(reader->context, mr_at(reader, element), "missing-mipmaps",
                "MipmapSize is %d, but only %d can be read; give the count of levels, which stop "
                "at a side "
                "of 8",
                claimed, texture->level_count);
    texture->texels = mr_content_take(reader->arena, &first->content);
}

void mr_read_texture(mr_reader *reader, mr_element *element)
{
    marrow_model *model = reader->model;
    mr_texture *texture = MR_APPEND(reader->arena, model->textures, model->texture_count);
    if (!texture)
        return;
    size_t errors_before = reader->context->error_count;
    mr_read_fields(reader, element, mr_texture_fields, texture);
    if (!texture->name || !*texture->name)
        texture->name = reader->stem;
    if (reader->context->error_count == errors_before &&
        check_description(reader, element, texture))
        read_levels(reader, element, texture);
    else /* validating goes on, and must not compute with a size that was refused */
        texture->width = texture->height = MR_TEXEL_TILE;
    mr_read_extras(reader, element, &texture->extras);
}
