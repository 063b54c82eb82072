/* What the system makes of paths and names. Inside Marrow, a path's parts are always parted by '/',
 * and only its root differs between systems: "/", or on Windows also "C:/" or "//server/share/". */
#ifndef OS_PATHS_H
#define OS_PATHS_H

#include "os/files.h"

/* With the slash that ends it; 0 for a relative path. */
size_t os_root_length(const char *path);
/* For a path as a file gives it: copies its root, and returns the rest. NULL if it is relative. */
const char *os_split_root(const char *named, char root[OS_LONGEST_PATH]);
/* As /dev/null and NUL do. */
bool os_names_device(const char *path);

/* Where the disk has found the last part in spite of its letter case, gives it the disk's own. */
void os_spell_as_stored(char *path);
/* Makes names equal which a disk may take for the same. */
void os_fold_name(char *name, size_t length);

/* Whether a new file may have that path. If not, errno says why. */
bool os_can_name(const char *path);
/* Changes one part of a path as far as it must to be a file's name here. It may grow by a byte. */
void os_mend_name(char *name);
/* The length of the CON, NUL, COM1 or the like that makes it a device's name on Windows, or 0. */
size_t os_reserved_length(const char *name);

/* For a value of errno: what went wrong, and what to do if the system knows better than `usual`. */
const char *os_describe_error(int reason);
const char *os_remedy_for(int reason, const char *usual);

#endif
