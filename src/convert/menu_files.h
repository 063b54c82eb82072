/* Conversions to and from the HOME menu's files: banners, their sounds, and icons. */
#ifndef MR_CONVERT_MENU_FILES_H
#define MR_CONVERT_MENU_FILES_H

#include "convert/ready.h"

/* banner_file.c: the whole conversion, for an order whose format is a banner's. The second gives a
 * block of the arena, whose bytes are NULL after a failure. */
void mr_convert_to_banner(marrow_context *context, const mr_order *order, const char *path);
mr_bytes mr_make_banner_file(marrow_context *context, mr_arena *arena, const mr_order *order);

/* sound_file.c. The first is the model's sound, or NULL, which it reports. The second writes that.
 */
const mr_sound *mr_need_sound(marrow_context *context, const marrow_model *model);
void mr_write_sound(mr_export *job, const mr_order *order);

/* icon_file.c. The first makes an icon of the job's icon, picture or model, and writes it. The
 * second warns of settings that keep its title from being seen or started. */
void mr_write_icon(mr_export *job, const mr_order *order);
void mr_check_icon(marrow_context *context, mr_place place, const mr_icon *icon);

/* icon_pictures.c: gives the job's model an icon's two pictures as its only textures. */
void mr_make_icon_pictures(mr_export *job, const mr_order *order);

/* other_parts.c: says what a banner or an icon has that the format cannot hold. Of an icon's
 * pictures it leaves only the large one, for a format that takes one. */
void mr_leave_out_other_parts(mr_export *job, const mr_file_format *format);

#endif
