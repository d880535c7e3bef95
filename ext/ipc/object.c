#include "ext/ipc/object.h"

#include "ext/ipc/heap.h"

#define HOLDS_PER_PAGE 255

/* A hold that is not in use has this bit set, beside the offset of the next such. */
#define VACANT 1

typedef struct hold_page {
    vt_offset next;
    vt_hold holds[HOLDS_PER_PAGE];
} hold_page;

vt_kind_hooks vt_kinds[VT_KIND_COUNT];
VT_THREAD_LOCAL vt_holdings *vt_own_holdings;

static VT_THREAD_LOCAL vt_object *unreferenced;
static VT_THREAD_LOCAL bool destroying;

void vt_holdings_create(void)
{
    vt_arena_add_table(VT_ROOT_HOLDINGS, VT_MAX_PARTICIPANTS * sizeof(vt_holdings));
}

vt_holdings *vt_holdings_at(uint32_t slot)
{
    return (vt_holdings *)vt_arena_table(VT_ROOT_HOLDINGS) + slot;
}

void *vt_object_create(vt_kind kind, size_t size)
{
    /* The heap aligns whole cache lines, so a message that is being read shares none with one that is being written. */
    size_t room = kind == VT_KIND_MESSAGE ? (size + VT_CACHE_LINE - 1) / VT_CACHE_LINE * VT_CACHE_LINE : size;
    vt_object *object = vt_heap_alloc_in(vt_kind_is_stored(kind) ? VT_HEAP_STORED : VT_HEAP_GENERAL, room);
    if (object) {
        atomic_init(&object->references, 1);
        object->kind = kind;
        object->size = size;
        vt_tally(&vt_own_holdings->bytes[kind], (int64_t)size);
    }
    return object;
}

void vt_object_release(vt_object *object)
{
    assert(object->references && object->kind < VT_KIND_COUNT && "only a live object is released");
    /* Whoever has the only reference needs no atomic write: nobody else can be making another. */
    if (atomic_load_explicit(&object->references, memory_order_acquire) != 1 &&
        atomic_fetch_sub_explicit(&object->references, 1, memory_order_acq_rel) != 1) {
        return;
    }
    vt_tally(&vt_own_holdings->bytes[object->kind], -(int64_t)object->size);
    object->next = unreferenced;
    unreferenced = object;
    if (destroying) {
        return;
    }
    destroying = true;
    while ((object = unreferenced)) {
        unreferenced = object->next;
        if (vt_kinds[object->kind].destroy) {
            vt_kinds[object->kind].destroy(object);
        }
        vt_heap_free(object);
    }
    destroying = false;
}

static void vacate(vt_holdings *holdings, vt_hold *hold)
{
    hold->object = holdings->vacant | VACANT;
    vt_order_stores();
    holdings->vacant = vt_offset_of(hold);
}

static bool add_page(vt_holdings *holdings)
{
    hold_page *page = vt_heap_alloc(sizeof(hold_page));
    if (!page) {
        return false;
    }
    for (size_t i = HOLDS_PER_PAGE; i-- > 0;) {
        vacate(holdings, &page->holds[i]);
    }
    page->next = holdings->pages;
    vt_order_stores();
    holdings->pages = vt_offset_of(page);
    return true;
}

vt_hold *vt_hold_adopt(vt_object *object)
{
    vt_holdings *holdings = vt_own_holdings;
    if (!holdings->vacant && !add_page(holdings)) {
        return NULL;
    }
    vt_hold *hold = vt_at(holdings->vacant);
    holdings->vacant = hold->object - VACANT;
    hold->object = vt_offset_of(object);
    return hold;
}

vt_object *vt_hold_end(vt_hold *hold)
{
    assert(!(hold->object & VACANT) && "a hold ends once");
    vt_object *object = vt_at(hold->object);
    vacate(vt_own_holdings, hold);
    return object;
}

void vt_hold_drop(vt_hold *hold)
{
    if (vt_arena_contains(hold)) {
        vt_object_release(vt_hold_end(hold));
    }
}

vt_hold *vt_hold_take(vt_object *object)
{
    vt_object_retain(object);
    vt_hold *hold = vt_hold_adopt(object);
    if (!hold) {
        vt_object_release(object);
    }
    return hold;
}

void vt_holdings_clear(vt_holdings *holdings, uint32_t id)
{
    holdings->vacant = 0;
    while (holdings->pages) {
        hold_page *page = vt_at(holdings->pages);
        for (vt_hold *hold = page->holds; hold < page->holds + HOLDS_PER_PAGE; hold++) {
            if (hold->object & VACANT) {
                continue;
            }
            vt_object *object = vt_at(hold->object);
            if (vt_kinds[object->kind].abandon) {
                vt_kinds[object->kind].abandon(object, id);
            }
            hold->object = VACANT;
            vt_order_stores();
            vt_object_release(object);
        }
        holdings->pages = page->next;
        vt_order_stores();
        vt_heap_free(page);
    }
}

int64_t vt_kind_bytes(vt_kind kind)
{
    int64_t bytes = 0;
    for (uint32_t slot = 0; slot < vt_participant_count(); slot++) {
        bytes += atomic_load_explicit(&vt_holdings_at(slot)->bytes[kind], memory_order_relaxed);
    }
    return bytes;
}
