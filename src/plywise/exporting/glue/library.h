/* $TITLE, exported by Plywise.
 *
 * Moves are UTF-8 text, and a position is given as all the moves from the start, those of chance too.
 * A function that can fail returns a message, and otherwise NULL. All that a call gives lasts until the player's
 * next call. A player answers one call at a time, and any number of players may run side by side.
 */

#ifndef $NAME_PLYWISE_H
#define $NAME_PLYWISE_H

#include <stdint.h>

#ifndef PLYWISE_API
#define PLYWISE_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef struct $NAME_player $NAME_player;

/* The first limit that is reached stops a search, and 0 is no limit. With none and no level, it takes one second. */
typedef struct {
    double time;      /* In seconds. */
    int64_t nodes;
    int32_t depth;
    int32_t level;    /* From 1, at which a child can win, to 10. */
    int32_t has_seed; /* Whether `seed` is to repeat the random choices. */
    uint32_t seed;
} $NAME_limits;

typedef struct {
    const char *move; /* NULL if the game is over or chance moves. */
    double value;     /* For the player to move, in the game's own units. */
    int64_t nodes;
    int32_t depth;
    int32_t proven;
} $NAME_choice;

typedef struct {
    const char *const *moves;    /* The legal moves. */
    const double *utilities;     /* If the game is over: what it is worth to each player. Otherwise NULL. */
    const double *probabilities; /* If chance moves: the probability of each move. Otherwise NULL. */
    int32_t move_count;
    int32_t players;
    int32_t turn;                /* Who moves next: 0, 1, ... or -1 for chance. */
    int32_t over;
} $NAME_view;

PLYWISE_API const char *$NAME_open($NAME_player **player);
PLYWISE_API void $NAME_close($NAME_player *player);

/* Search the position after `count` moves. `limits` may be NULL. */
PLYWISE_API const char *$NAME_best(
    $NAME_player *player, const char *const *moves, int32_t count, const $NAME_limits *limits, $NAME_choice *choice);

/* Describe the position after `count` moves. */
PLYWISE_API const char *$NAME_show(
    $NAME_player *player, const char *const *moves, int32_t count, $NAME_view *view);

#ifdef __cplusplus
}
#endif

#endif
