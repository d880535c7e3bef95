/* Keeps the values that fibers are resumed with for as long as the originals do, so destructors run on time.
 *
 * There a fiber is resumed from inside another, whose frame holds the value until it gets control back: when the
 * resumed fiber waits again, or has run every job that was left. We switch directly, and only count how deep that would
 * be. */
#ifndef VOLTAIC_REVOLT_HELD_VALUES_H
#define VOLTAIC_REVOLT_HELD_VALUES_H

#include "ext/engine/object.h"

/* All zeros holds nothing. */
typedef struct vt_held_values {
    uint32_t depth;
    uint32_t top_depth; /* That of the last value, or 0. */
    uint32_t count, capacity;
    zval *values; /* Z_EXTRA is the top_depth before each. */
} vt_held_values;

static zend_always_inline bool vt_may_have_destructor(const zval *value)
{
    return Z_REFCOUNTED_P(value) && Z_TYPE_P(value) != IS_STRING;
}

static zend_always_inline void vt_held_enter(vt_held_values *held, zval *value)
{
    held->depth++;
    if (!vt_may_have_destructor(value)) {
        return;
    }
    if (UNEXPECTED(held->count == held->capacity)) {
        held->values = safe_erealloc(held->values, held->capacity + 8, 2 * sizeof(zval), 0);
        held->capacity = 2 * (held->capacity + 8);
    }
    zval *slot = &held->values[held->count++];
    ZVAL_COPY(slot, value);
    Z_EXTRA_P(slot) = held->top_depth;
    held->top_depth = held->depth;
}

static zend_always_inline void vt_held_leave(vt_held_values *held)
{
    held->depth -= held->depth > 0;
}

/* Whether the last value belongs to a depth that has been left, and so is due to be released. */
static zend_always_inline bool vt_held_expired(const vt_held_values *held)
{
    return held->top_depth > held->depth;
}

/* May run PHP code. */
static zend_always_inline void vt_held_release_last(vt_held_values *held)
{
    ZEND_ASSERT(held->count && held->top_depth && "top_depth is 0 exactly when no value is held");
    zval value = held->values[--held->count];
    ZEND_ASSERT(!Z_EXTRA(value) == !held->count && "Z_EXTRA is the depth of the value below");
    held->top_depth = Z_EXTRA(value);
    vt_clear_value(&value);
}

/* Releases this depth's value early, unless that would destroy it. Returns whether this depth now holds none. */
static zend_always_inline bool vt_held_release_quietly(vt_held_values *held)
{
    if (EXPECTED(!held->top_depth || held->top_depth < held->depth)) {
        return true;
    }
    if (Z_REFCOUNT(held->values[held->count - 1]) == 1) {
        return false;
    }
    vt_held_release_last(held);
    return true;
}

static inline void vt_held_free(vt_held_values *held)
{
    while (held->count) {
        vt_held_release_last(held);
    }
    if (held->values) {
        efree(held->values);
    }
    *held = (vt_held_values){0};
}

#endif
