/* An archive's names are its own text. These make parts of paths of them. */
#ifndef MR_IO_MEMBER_NAMES_H
#define MR_IO_MEMBER_NAMES_H

#include "base/common.h"

/* With its number, it stays below the 255 bytes that disks allow. */
typedef struct {
    char text[256];
} mr_name_part;

/* Moves past the next part, which ends at a slash of either kind, and returns its start; NULL if
 * there is none. Empty parts and "." are none. */
const char *mr_next_name_part(const char **name, size_t *length);

/* ".." becomes "__", and the colon of a drive '_'. Control characters and bytes that are not UTF-8
 * are spelled %XX. A long part is cut, and keeps its extension. What else the system forbids in a
 * name is changed too. */
mr_name_part mr_safe_name_part(const char *part, size_t length);
/* Whether the name is one part, which that would leave as it is. */
bool mr_is_safe_name(const char *name);

/* With _2 or the like before its extension. */
mr_name_part mr_numbered_name_part(const char *part, int number);

#endif
