/* What the files of a folder could lend to a model, by their content. Each is looked at when it is
 * first asked about. A batch keeps the answers, so that its time stays in step with its size. */
#ifndef MR_FORMATS_NEARBY_H
#define MR_FORMATS_NEARBY_H

#include "formats/format.h"

/* The most entries around a model that are looked at, and the most files that a pack may have. */
enum { MR_REACH = 256 };

/* A file of the folder's codec that holds textures, tables or clips. */
typedef struct mr_offer {
    const struct mr_offer *next; /* in its pack */
    const char *listed;          /* as in mr_wants */
    unsigned holds;
    char path[];
} mr_offer;

/* What one entry of a folder holds, in all its files. */
typedef struct {
    const mr_offer *offers;
    unsigned holds;
    bool is_known;
    bool is_unreadable; /* one of them is damaged or in an unread form, and could be a model */
} mr_survey;

/* Its entries are in order of number, and then of name in any letter case. Threads may share it. */
typedef struct mr_nearby mr_nearby;

/* NULL if memory is short. A folder that cannot be listed is empty. */
mr_nearby *mr_open_nearby(marrow_context *context, const char *path, const mr_codec *codec);
/* Passes on to the arena any shortage of memory, after which the answers were not whole. */
void mr_close_nearby(mr_nearby *folder, mr_arena *arena);

/* As marrow_archive_kind gives it, or "" outside any archive. */
const char *mr_nearby_kind(const mr_nearby *folder);
int mr_nearby_count(const mr_nearby *folder);
/* How many entries are numbered. They come first. */
int mr_nearby_numbered(const mr_nearby *folder);
const char *mr_nearby_name(const mr_nearby *folder, int entry);
char *mr_nearby_path(const mr_nearby *folder, mr_arena *arena, const char *name);
/* The first entry that does not come before that name; or the count. */
int mr_nearby_place(const mr_nearby *folder, const char *name);

/* Digits, alone or before a dot. */
bool mr_is_numbered(const char *name);

/* Unless it may be a pack, an archive or a folder holds nothing. One that is too large for a pack
 * counts as a model, since it is something in its own right. */
mr_survey mr_survey_entry(marrow_context *context, mr_nearby *folder, int entry, bool may_be_pack);

typedef enum { MR_BY_EXTENSION, MR_BY_CONTENT, MR_CHOICES_OF_FILES } mr_choice_of_files;

typedef struct {
    const mr_offer *offer; /* or NULL */
    int order;             /* among the files */
    bool has_rival;        /* a later file has that name too */
} mr_first_offer;

/* Of all the folder's files, the first in byte order with a name, which is given as it is listed.
 * Unless it `seeks_rivals`, it looks at no later ones. */
mr_first_offer mr_find_offer(marrow_context *context, mr_nearby *folder, mr_choice_of_files choice,
                             const char *listed, bool seeks_rivals);

#endif
