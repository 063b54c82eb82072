/* Puts whole outputs in their places: all of them, or none. */
#include <errno.h>

#include "io/guard.h"
#include "io/output.h"

static bool is_staged(const mr_output *output)
{
    return output->kind == MR_OUTPUT_NAMELESS || output->kind == MR_OUTPUT_TEMPORARY;
}

static bool spares_inputs(const mr_output *output)
{
    const marrow_context *context = output->context;
    if (!is_staged(output) || output->needs_free_name || context->may_replace_inputs)
        return true;
    const int reason = errno; /* of a write that has failed */
    os_facts facts = os_look(output->target);
    errno = reason;
    return facts.kind != OS_FILE || !mr_is_input(context, output->target, facts) ||
           mr_refuse_to_replace_input(output);
}

static bool have_same_bytes(const char *first, const char *second)
{
    os_facts facts[2];
    int a = os_open(first, &facts[0]), b = os_open(second, &facts[1]);
    bool same =
        facts[0].kind == OS_FILE && facts[1].kind == OS_FILE && facts[0].size == facts[1].size;
    char blocks[2][4096];
    for (ptrdiff_t got = 1; same && got > 0;) {
        got = os_read(a, blocks[0], sizeof blocks[0]);
        same = got >= 0 && os_read(b, blocks[1], sizeof blocks[1]) == got &&
               memcmp(blocks[0], blocks[1], (size_t)got) == 0;
    }
    os_close(a);
    os_close(b);
    return same;
}

typedef struct {
    char path[MR_LONGEST_TEMPORARY + 8];
} backup;

static backup backup_of(const mr_output *output)
{
    backup found;
    snprintf(found.path, sizeof found.path, "%s-old", output->temporary);
    return found;
}

static void take_back(mr_output *output)
{
    int reason = errno;
    if (output->placing == MR_PLACED_ANEW)
        os_remove(output->target);
    /* Renaming one name of a file to another that it has changes nothing, so the backup may stay.
     */
    else if (output->placing == MR_PLACED_OVER_BACKUP &&
             os_rename(backup_of(output).path, output->target))
        os_remove(backup_of(output).path);
    output->placing = MR_NOT_PLACED;
    errno = reason;
}

typedef enum { PLACED, REFUSED, TAKEN } outcome;

/* Nothing comes after the last, so what that replaces needs no backup. */
static outcome place(mr_output *output, bool is_last)
{
    mr_ledger *ledger = output->context->ledger;
    os_facts old = os_look_at_name(output->target);
    int writer = old.kind == OS_FILE ? mr_file_number(&ledger->written, old.identity) : MR_NONE;
    if (output->needs_free_name || (writer != MR_NONE && writer != output->context->number)) {
        if (!os_rename_unless_taken(output->temporary, output->target))
            return errno != EEXIST ? REFUSED
                   : os_look(output->target).kind == OS_FILE &&
                           have_same_bytes(output->target, output->temporary)
                       ? PLACED
                       : TAKEN;
        output->placing = MR_PLACED_ANEW;
    } else {
        bool needs_backup = old.kind != OS_NOTHING && old.kind != OS_FOLDER && !is_last;
        if (needs_backup && !os_back_up(output->target, backup_of(output).path))
            return REFUSED;
        output->placing = needs_backup ? MR_PLACED_OVER_BACKUP : MR_NOT_PLACED;
        if (!os_rename(output->temporary, output->target))
            return REFUSED;
        output->placing = needs_backup ? MR_PLACED_OVER_BACKUP : MR_PLACED_ANEW;
    }
    mr_drop_leftover(ledger, &output->leftover);
    return PLACED;
}

/* After a failure, `*culprit` is the one that failed. */
static outcome place_all(mr_output *const *outputs, int count, const mr_output **culprit)
{
    mr_ledger *ledger = outputs[0]->context->ledger;
    os_signal_mask signals;
    outcome result = PLACED;
    mr_hold_leftovers(ledger, &signals);
    for (int at = 0; at < count && result == PLACED; at++) {
        *culprit = outputs[at];
        result = is_staged(outputs[at]) ? place(outputs[at], at == count - 1) : PLACED;
    }
    for (int at = count - 1; at >= 0; at--) {
        if (result != PLACED)
            take_back(outputs[at]);
        else if (outputs[at]->placing == MR_PLACED_OVER_BACKUP)
            os_remove(backup_of(outputs[at]).path);
    }
    mr_release_leftovers(ledger, &signals);
    return result;
}

static mr_commit_result put_on_disk(mr_output *const *outputs, int count)
{
    marrow_context *context = outputs[0]->context;
    mr_ledger *ledger = context->ledger;
    const mr_output *culprit = NULL;
    os_lock(&ledger->lock);
    outcome result = place_all(outputs, count, &culprit);
    int reason = errno;
    for (int at = 0; at < count && ledger->contexts; at++)
        if (outputs[at]->placing != MR_NOT_PLACED)
            mr_number_file(ledger->arena, &ledger->written, os_look(outputs[at]->target).identity,
                           context->number);
    os_unlock(&ledger->lock);
    errno = reason;
    if (result == PLACED)
        return MR_COMMITTED;
    if (result == REFUSED)
        mr_fail_to_write(culprit);
    else if (culprit->is_side_file)
        return MR_COMMIT_OVERTAKEN;
    else
        mr_fail(
            context, MARROW_BAD_PATH, (mr_place){culprit->path}, "same-output",
            "another input has just written something else here; give each a folder of its own");
    return MR_COMMIT_FAILED;
}

static mr_commit_result hand_to_writer(mr_output *const *outputs, int count)
{
    marrow_context *context = outputs[0]->context;
    for (int at = 0; at < count; at++) {
        const mr_output *output = outputs[at];
        if (!context->callbacks.write(context->callbacks.writer_data, output->path,
                                      output->buffer.bytes, output->buffer.size)) {
            mr_fail(context, MARROW_BAD_PATH, (mr_place){output->path}, "cannot-write",
                    "the program's writer refused this file; see why it returned false");
            return MR_COMMIT_FAILED;
        }
    }
    return MR_COMMITTED;
}

mr_commit_result mr_commit_together(mr_output *const *outputs, int count)
{
    bool is_ready = true;
    for (int at = 0; at < count && is_ready; at++)
        is_ready = spares_inputs(outputs[at]);
    for (int at = 0; at < count && is_ready; at++)
        is_ready = mr_output_close(outputs[at]);
    mr_commit_result result = !is_ready    ? MR_COMMIT_FAILED
                              : count == 0 ? MR_COMMITTED
                              : outputs[0]->kind == MR_OUTPUT_MEMORY
                                  ? hand_to_writer(outputs, count)
                                  : put_on_disk(outputs, count);
    for (int at = 0; at < count; at++)
        mr_output_abandon(outputs[at]);
    return result;
}

bool mr_output_commit(mr_output *output)
{
    return mr_commit_together(&output, 1) == MR_COMMITTED;
}
