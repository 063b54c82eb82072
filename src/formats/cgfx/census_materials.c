/* Materials, and the shaders, textures and tables that they name. */
#include "formats/cgfx/census.h"
#include "model/model.h"

/* Some tools put a pointer where the console will put its own. */
static void mark_resolved(mr_census *census, size_t reference, size_t size)
{
    mr_mark_pointer(census, reference + size - 4, NULL);
}

static void mark_image(mr_census *census, size_t at)
{
    if (mr_mark_piece(census, at, MR_IMAGE_SIZE, 0))
        mr_mark_array(census, at + MR_IMAGE_TEXELS, 1, MR_MARK_BLOB | MR_MARK_IMAG_ALIGNED);
}

void mr_mark_texture(mr_census *census, size_t at)
{
    uint32_t type = mr_word_in(census->file, at + MR_OBJECT_TYPE);
    size_t faces = type == MR_TYPE_CUBE_TEXTURE ? MR_CUBE_FACES : type == MR_TYPE_IMAGE_TEXTURE;
    if (faces && mr_mark_object(census, at, MR_TEXTURE_IMAGES + 4 * faces)) {
        mr_mark_pointers(census, at + MR_TEXTURE_IMAGES, faces, mark_image);
    } else if (type == MR_TYPE_TEXTURE_REFERENCE &&
               mr_mark_object(census, at, MR_TEXTURE_REFERENCE_SIZE)) {
        mr_mark_pointer(census, at + MR_TEXTURE_REFERENCE_NAME, mr_mark_text);
        mark_resolved(census, at, MR_TEXTURE_REFERENCE_SIZE);
    }
}

static void mark_table(mr_census *census, size_t at)
{
    if (!mr_mark_piece(census, at, MR_TABLE_SIZE, 0))
        return;
    mr_mark_pointer(census, at + MR_TABLE_NAME, mr_mark_text);
    size_t commands = mr_target_in(census->file, at + MR_TABLE_COMMANDS + MR_COUNTED_POINTER);
    mr_mark_array(census, at + MR_TABLE_COMMANDS, 1,
                  census->images && commands > census->images ? MR_MARK_BLOB | MR_MARK_IMAG_ALIGNED
                                                              : 0);
}

void mr_mark_table_set(mr_census *census, size_t at)
{
    if (mr_mark_object(census, at, MR_TABLE_SET_SIZE))
        mr_mark_dictionary(census, at + MR_TABLE_SET_TABLES, mark_table);
}

void mr_mark_table_reference(mr_census *census, size_t at)
{
    if (mr_word_in(census->file, at + MR_OBJECT_TYPE) != MR_TYPE_TABLE_REFERENCE ||
        !mr_mark_piece(census, at, MR_TABLE_REFERENCE_SIZE, 0))
        return;
    mr_mark_pointers(census, at + MR_TABLE_REFERENCE_SET, 2, mr_mark_text);
    mark_resolved(census, at, MR_TABLE_REFERENCE_SIZE);
}

void mr_mark_table_use(mr_census *census, size_t at)
{
    if (mr_mark_piece(census, at, MR_TABLE_USE_SIZE, 0))
        mr_mark_pointer(census, at + MR_TABLE_USE_REFERENCE, mr_mark_table_reference);
}

/* Of an embedded shader only the start is known. Marking its program saves it from being searched
 * for pointers. */
void mr_mark_shader(mr_census *census, size_t at)
{
    uint32_t type = mr_word_in(census->file, at + MR_OBJECT_TYPE);
    if (type == MR_TYPE_SHADER_REFERENCE && mr_mark_object(census, at, MR_SHADER_REFERENCE_SIZE)) {
        mr_mark_pointer(census, at + MR_SHADER_REFERENCE_NAME, mr_mark_text);
        mark_resolved(census, at, MR_SHADER_REFERENCE_SIZE);
    } else if (type == MR_TYPE_EMBEDDED_SHADER &&
               mr_mark_object(census, at, MR_SHADER_PROGRAM + MR_COUNTED_SIZE)) {
        mr_mark_array(census, at + MR_SHADER_PROGRAM, 1, MR_MARK_BLOB | MR_MARK_IMAG_ALIGNED);
    }
}

static void mark_sampler(mr_census *census, size_t at)
{
    if (mr_mark_piece(census, at, MR_SAMPLER_SIZE, 0))
        mr_mark_pointer(census, at + MR_SAMPLER_MAPPER, NULL);
}

static void mark_mapper(mr_census *census, size_t at)
{
    if (!mr_mark_piece(census, at, MR_MAPPER_SIZE, 0))
        return;
    mr_mark_pointer(census, at + MR_MAPPER_TEXTURE_REFERENCE, mr_mark_texture);
    mr_mark_pointer(census, at + MR_MAPPER_SAMPLER, mark_sampler);
}

static void mark_table_block(mr_census *census, size_t at)
{
    if (mr_mark_piece(census, at, sizeof(int32_t[MR_LOOKUP_COUNT]), 0))
        mr_mark_pointers(census, at, MR_LOOKUP_COUNT, mr_mark_table_use);
}

static void mark_fragment_shader(mr_census *census, size_t at)
{
    if (mr_mark_piece(census, at, MR_FRAGMENT_SIZE, 0))
        mr_mark_pointer(census, at + MR_FRAGMENT_TABLE_BLOCK, mark_table_block);
}

void mr_mark_material(mr_census *census, size_t at)
{
    if (!mr_mark_object(census, at, MR_MATERIAL_SIZE))
        return;
    mr_mark_pointers(census, at + MR_MATERIAL_MAPPERS, MR_TEXTURE_UNITS, mark_mapper);
    mr_mark_pointer(census, at + MR_MATERIAL_PROCEDURAL_MAPPER, NULL);
    mr_mark_pointer(census, at + MR_MATERIAL_SHADER_REFERENCE, mr_mark_shader);
    mr_mark_pointer(census, at + MR_MATERIAL_FRAGMENT_SHADER, mark_fragment_shader);
    mr_mark_list(census, at + MR_MATERIAL_SHADER_PARAMETERS, NULL);
}
