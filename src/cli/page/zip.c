/* Several files as one download. */
#include <minizip/zip.h>
#include <stdlib.h>

#include "cli/page/page.h"

/* minizip goes back to fill in each header, so the ZIP is made in memory. */
static void *open_buffer(void *buffer, const void *name, int mode)
{
    (void)name;
    (void)mode;
    return os_open_buffer(buffer);
}

static bool add_file(zipFile zip, const char *path)
{
    enum { NAME_IS_UTF8 = 1 << 11, MADE_ON_UNIX = 3 << 8 | 20, PLAIN_FILE = 0100644, MEMORY = 8 };
    /* The earliest date that a ZIP has, so that the same files give the same bytes. */
    const zip_fileinfo facts = {{.tm_mday = 1, .tm_year = 1980},
                                .external_fa = (uLong)PLAIN_FILE << 16};
    const int file = os_open(path, &(os_facts){0});
    bool is_good =
        file != OS_NO_FILE &&
        zipOpenNewFileInZip4(zip, path, &facts, NULL, 0, NULL, 0, NULL, Z_DEFLATED,
                             Z_DEFAULT_COMPRESSION, 0, -MAX_WBITS, MEMORY, Z_DEFAULT_STRATEGY, NULL,
                             0, MADE_ON_UNIX, NAME_IS_UTF8) == ZIP_OK;
    char piece[1 << 16];
    for (ptrdiff_t size = 0; is_good && (size = os_read(file, piece, sizeof piece));)
        is_good = size > 0 && zipWriteInFileInZip(zip, piece, (unsigned)size) == ZIP_OK;
    os_close(file);
    return is_good && zipCloseFileInZip(zip) == ZIP_OK;
}

int page_zip(int count, char **paths)
{
    os_buffer buffer = {0};
    zlib_filefunc64_def calls;
    fill_fopen64_filefunc(&calls);
    calls.zopen64_file = open_buffer;
    calls.opaque = &buffer;
    zipFile zip = zipOpen2_64("", APPEND_STATUS_CREATE, NULL, &calls);
    bool is_good = zip != NULL;
    for (int at = 0; at < count && is_good; at++)
        is_good = add_file(zip, paths[at]);
    is_good &= zipClose(zip, NULL) == ZIP_OK;
    if (is_good)
        fwrite(buffer.bytes, 1, buffer.size, stdout);
    else
        complain_of_memory();
    free(buffer.bytes);
    return is_good ? EXIT_FINE : EXIT_BAD_INPUT;
}
