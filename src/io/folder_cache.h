/* What a batch has found out about the folders that it last needed. Without this, each of a
 * folder's models would go through the whole folder again. */
#ifndef MR_IO_FOLDER_CACHE_H
#define MR_IO_FOLDER_CACHE_H

#include "base/context.h"

/* From then on, the context and its siblings take a folder to stay as they first saw it. False if
 * memory is short. */
bool mr_remember_folders(marrow_context *context);
bool mr_remembers_folders(const marrow_context *context);

/* The first member of a structure about one folder, which threads share. */
typedef struct {
    mr_arena *arena; /* which holds all of it */
    const char *path;
    const void *subject; /* tells apart the structures about one folder */
    atomic_int holders;
} mr_folder_notes;

/* Fills in the rest of a zeroed structure. A failure shows in its arena. */
typedef void mr_note_taker(marrow_context *context, mr_folder_notes *notes);

/* The kept structure, or a new one of that size; NULL if memory is short. */
mr_folder_notes *mr_open_notes(marrow_context *context, const char *path, const void *subject,
                               size_t size, mr_note_taker *take);
/* NULL will do. */
void mr_close_notes(mr_folder_notes *notes);

/* Gives the name the spelling of the folder's first entry that is the same in any letter case. */
void mr_respell(marrow_context *context, const char *folder, char *name);

#endif
