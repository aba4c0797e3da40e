/* The functions of `library.h`. They copy a question into the session, and its answer out. */

#include "runtime.h"
#include "system.h"

#include "library.h"

#define CHANCE (-1)
#define NOT_GIVEN __builtin_nan("")
#define OR_NOT_GIVEN(limit) ((limit) ? (limit) : NOT_GIVEN)

struct $NAME_player {
    char memory[MEMORY_BYTES];
    const char *moves[MAX_MOVES];
    int is_search;
    const char *fault;
};

/* By this, Plywise knows a file that it may replace. */
PLYWISE_API const char $NAME_about[] = "A player, exported by Plywise.";

static const char NULL_GIVEN[] = "An argument is NULL, or the count of moves is negative.";

static struct Session *session_of($NAME_player *player) { return AT(struct Session, player->memory, SESSION); }

static thread_result work(void *argument) {
    $NAME_player *player = argument;
    player->fault = respond(player->memory, player->is_search);
    return 0;
}

/* The search gets a thread of its own, since the caller's stack may be too small for it. */
static const char *ask($NAME_player *player, int is_search, const char *const *moves, int32_t count) {
    if (count < 0 || (count && !moves))
        return NULL_GIVEN;
    struct Session *session = session_of(player);
    size_t size = 0;
    for (int32_t i = 0; i < count; i++) {
        const char *move = moves[i];
        if (!move)
            return NULL_GIVEN;
        do {
            if (size == TEXT_BYTES)
                return "The text of the moves is too long.";
            session->given[size++] = *move;
        } while (*move++);
    }
    session->given_count = count;
    player->is_search = is_search;
    if (!run_on_thread(work, player, STACK_BYTES))
        return "The system will not start a thread.";
    return player->fault ? player->fault : session->is_illegal ? session->text : NULL;
}

const char *$NAME_open($NAME_player **player) {
    static char is_locked, is_prepared;
    if (!player)
        return NULL_GIVEN;
    *player = NULL;
    if (!has_instructions())
        return "This processor is too old: the player needs AVX2 and BMI2.";
    $NAME_player *made = reserve(sizeof *made);
    if (!made)
        return "There is not enough memory for the player.";
    while (__atomic_test_and_set(&is_locked, __ATOMIC_ACQUIRE)) {
    }
    const char *fault = is_prepared ? NULL : prepare_constants(made->memory);
    is_prepared = !fault;
    __atomic_clear(&is_locked, __ATOMIC_RELEASE);
    if (fault)
        $NAME_close(made);
    else
        *player = made;
    return fault;
}

void $NAME_close($NAME_player *player) {
    if (player)
        release(player, sizeof *player);
}

const char *$NAME_best(
    $NAME_player *player, const char *const *moves, int32_t count, const $NAME_limits *limits, $NAME_choice *choice) {
    if (!player || !choice)
        return NULL_GIVEN;
    restore(player->memory, 1);
    struct Session *session = session_of(player);
    $NAME_limits given = limits ? *limits : ($NAME_limits){0};
    session->time = given.time == given.time ? OR_NOT_GIVEN(given.time) : -1;
    session->depth = OR_NOT_GIVEN(given.depth);
    session->nodes = OR_NOT_GIVEN(given.nodes);
    session->level = OR_NOT_GIVEN(given.level);
    session->seed = given.has_seed ? given.seed : NOT_GIVEN;
    session->fresh_seed = (nanoseconds() ^ (uintptr_t)player << 12) & (1LL << 53) - 1;
    const char *error = ask(player, 1, moves, count);
    if (!error)
        *choice = ($NAME_choice){
            .move = session->text_bytes ? session->text : NULL,
            .value = session->value,
            .nodes = session->searched,
            .depth = session->reached,
            .proven = session->is_proven,
        };
    return error;
}

const char *$NAME_show($NAME_player *player, const char *const *moves, int32_t count, $NAME_view *view) {
    if (!player || !view)
        return NULL_GIVEN;
    restore(player->memory, 0);
    const char *error = ask(player, 0, moves, count);
    if (error)
        return error;
    struct Session *session = session_of(player);
    const double *numbers = (const double *)session->numbers;
    *view = ($NAME_view){
        .moves = player->moves,
        .utilities = session->is_over ? numbers : NULL,
        .probabilities = !session->is_over && session->turn == CHANCE ? numbers : NULL,
        .players = PLAYERS,
        .turn = session->turn,
        .over = session->is_over,
    };
    for (int64_t i = 0; i < session->text_bytes && view->move_count < MAX_MOVES; i++)
        if (i == 0 || !session->text[i - 1])
            player->moves[view->move_count++] = session->text + i;
    return NULL;
}
