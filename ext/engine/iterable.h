/* Walking an iterable from C, as foreach does. */
#ifndef VOLTAIC_ENGINE_ITERABLE_H
#define VOLTAIC_ENGINE_ITERABLE_H

#include "ext/compat.h"

/* Moves to the first or the next element of the Traversable that SLOT owns, and which the first step replaces there
 * with its iterator. Sets KEY and VALUE, which must hold nothing and which the caller releases whatever the answer.
 * False at the end, or with an exception. */
bool vt_traversable_step(zval *slot, zval *key, zval *value);

/* Over an array or a Traversable. */
typedef struct vt_cursor {
    zval iterable, iterator; /* Owned. The second is IS_UNDEF for an array, and before the first step. */
    zval key, value;         /* Owned: the current element, and never references. */
    HashPosition position;
} vt_cursor;

void vt_cursor_open(vt_cursor *cursor, zval *iterable);

/* Moves to the first or the next element. False at the end, or with an exception. */
bool vt_cursor_step(vt_cursor *cursor);

/* Makes the next step the first. */
void vt_cursor_rewind(vt_cursor *cursor);
void vt_cursor_close(vt_cursor *cursor);

#endif
