/* The file system of a title. */
#ifndef MR_ARCHIVES_ROMFS_H
#define MR_ARCHIVES_ROMFS_H

#include "io/archives/indexer.h"

/* Adds its files, in the folder that has been spelled. It may be bare, or have its hash tree. */
void mr_add_romfs(mr_region romfs);

#endif
