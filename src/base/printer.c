#include "base/printer.h"

#include "os/disk.h"

/* A chunk is one thread's job, and stays in its cache. */
enum { CHUNK_ROOM = 1 << 17, CHUNKS_A_BATCH = 16, WORTH_STORING = 2 << 20 };

typedef struct {
    mr_item_putter *put;
    const void *list;
    size_t count, room, items_a_chunk;
    size_t first; /* item */
    int chunk_count;
    char *text;
    size_t sizes[CHUNKS_A_BATCH];
} batch;

static char *text_of_chunk(const batch *own, int chunk)
{
    return own->text + (size_t)chunk * own->items_a_chunk * own->room;
}

static void put_chunk(void *data, int chunk, int worker)
{
    (void)worker;
    batch *own = data;
    size_t first = own->first + (size_t)chunk * own->items_a_chunk,
           end = MR_MIN(first + own->items_a_chunk, own->count);
    char *text = text_of_chunk(own, chunk);
    own->sizes[chunk] = (size_t)(own->put(text, own->list, first, end) - text);
}

static void write_batch(const batch *own, mr_printer *printer)
{
    for (int chunk = 0; chunk < own->chunk_count; chunk++)
        printer->unstored +=
            fwrite(text_of_chunk(own, chunk), 1, own->sizes[chunk], printer->stream);
    if (printer->replaces_file && printer->unstored >= WORTH_STORING) {
        os_start_storing(printer->stream);
        printer->unstored = 0;
    }
}

static bool has_helpers(mr_printer *printer)
{
    if (!printer->pool)
        printer->pool = mr_pool_in(printer->arena, printer->threads);
    return printer->pool && mr_pool_size(printer->pool) > 1;
}

/* While one batch is written, the next is put into the other half of the buffer. */
static void print_together(mr_printer *printer, batch next)
{
    size_t items = CHUNKS_A_BATCH * next.items_a_chunk, half = items * next.room;
    if (!MR_RESERVE(printer->arena, printer->text, 2 * half))
        return;
    batch ready = {0};
    for (; next.first < next.count; next.first += items) {
        next.text = printer->text + (ready.text == printer->text ? half : 0);
        next.chunk_count =
            (int)((MR_MIN(next.count - next.first, items) - 1) / next.items_a_chunk) + 1;
        mr_pool_start(printer->pool, next.chunk_count, put_chunk, &next);
        write_batch(&ready, printer);
        mr_pool_finish(printer->pool);
        ready = next;
    }
    write_batch(&ready, printer);
}

void mr_print_list(mr_printer *printer, mr_item_putter *put, const void *list, size_t count,
                   size_t room)
{
    batch next = {put, list, count, room, MR_MAX(CHUNK_ROOM / room, 1), .chunk_count = 1};
    if (count > 4 * next.items_a_chunk && has_helpers(printer)) {
        print_together(printer, next);
        return;
    }
    if (!MR_RESERVE(printer->arena, printer->text, MR_MIN(count, next.items_a_chunk) * room))
        return;
    for (next.text = printer->text; next.first < count; next.first += next.items_a_chunk) {
        put_chunk(&next, 0, 0);
        write_batch(&next, printer);
    }
}

char *mr_put_indices(char *text, const void *list, size_t first, size_t end)
{
    const uint32_t *indices = list;
    for (size_t at = first; at < end;) {
        size_t place = at % MR_INDICES_A_LINE,
               line_end = MR_MIN(at - place + MR_INDICES_A_LINE, end);
        *text = place ? ' ' : '\n';
        text = mr_put_whole(text + (at > 0), indices[at]);
        while (++at < line_end) {
            *text = ' ';
            text = mr_put_whole(text + 1, indices[at]);
        }
    }
    return text;
}
