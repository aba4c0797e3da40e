/* What an exported program needs on every system: its memory, and a way to call it.
 *
 * `game.h` is written for each export. The file that includes this one gives `nanoseconds`.
 */

#include <stddef.h>
#include <stdint.h>

typedef int32_t entry_point(void *thread, void *record);
typedef struct {
    uint32_t start, size;
} segment;

#include "game.h"

#define COUNT(items) (sizeof(items) / sizeof *(items))
#define AT(type, memory, offset) ((type *)((memory) + (offset)))

extern entry_point show, pose, SEARCH, tell, index_tables;
extern char plywise_constants[];
static int64_t nanoseconds(void);

/* Call an entry point with an empty heap. Returns the message of its fault, or NULL. */
static const char *run(char *memory, entry_point *entry, size_t record) {
    struct ThreadState thread = *AT(struct ThreadState, memory, THREAD);
    thread.call += ++*AT(int64_t, memory, CALLS);
    int32_t status = entry(&thread, memory + record) % FAULT_LIMIT;
    return status ? FAULTS[status - 1] : NULL;
}

/* Go back to the start of the game. Before a search, also forget all that earlier ones found. */
static void restore(char *memory, int is_for_search) {
    for (size_t i = 0; is_for_search && i < COUNT(SCRATCH); i++)
        __builtin_memset(memory + SCRATCH[i].start, 0, SCRATCH[i].size);
    const unsigned char *data = DATA;
    for (size_t i = 0; i < COUNT(SEGMENTS); data += SEGMENTS[i++].size)
        __builtin_memcpy(memory + SEGMENTS[i].start, data, SEGMENTS[i].size);
    for (size_t i = 0; i < COUNT(POINTERS); i++)
        *AT(int64_t, memory, POINTERS[i]) += (uintptr_t)memory;
    for (size_t i = 0; i < COUNT(CONSTANT_POINTERS); i++)
        *AT(int64_t, memory, CONSTANT_POINTERS[i]) += (uintptr_t)plywise_constants;
    *AT(int64_t, memory, CLOCK) = (uintptr_t)nanoseconds;
}

/* Build the hash chains of some dicts and sets, if the program has any. */
static const char *index_all(char *memory, size_t tables) {
#if HAS_TABLES
    return run(memory, index_tables, tables);
#else
    return NULL;
#endif
}

/* This must run once in a process, before any question. */
static const char *prepare_constants(char *memory) {
    restore(memory, 0);
    return index_all(memory, CONSTANT_TABLES);
}

/* Answer the question that has been put in the session since `restore`. */
static const char *respond(char *memory, int is_search) {
    const char *fault = index_all(memory, START_TABLES);
    fault = fault ? fault : run(memory, is_search ? pose : show, SESSION);
    if (fault || !is_search || AT(struct Session, memory, SESSION)->is_illegal)
        return fault;
    fault = run(memory, SEARCH, QUERY);
    return fault ? fault : run(memory, tell, SESSION);
}
