/* Nothing tells us when a coroutine awaits or ends. So a turn that outlives a call is looked at again by a microtask,
 * which can run only once its holder has stopped, and by whoever asks for it meanwhile. */
#include "ext/yield/turns.h"

#include "ext/engine/call_stack.h"
#include "ext/revolt/scheduler.h"
#include "ext/yield/address_table.h"
#include "ext/yield/safety.h"
#include "ext/yield/task_transactions.h"
#include "ext/yield/transactions.h"
#include "ext/yield/waiting.h"

/* It exists while it has a holder. */
typedef struct vt_turn {
    vt_turn_key key;
    const vt_call_kind *kind;
    vt_caller *holder;
    vt_list holder_node;
    vt_list queue;      /* Of calls. */
    uint64_t handovers; /* Each one restarts the timeout of the calls in the queue. */
    uint32_t calls;     /* The holder's that are using it. */
    bool is_granted;    /* To a call that has left the queue and is yet to resume. */
    bool in_transaction;
    bool is_counted; /* That transaction is a database layer's. */
} vt_turn;

ZEND_TLS HashTable *turns;  /* By key. */
ZEND_TLS vt_list to_review; /* Of callers; all zeros while no review is queued. */
ZEND_TLS vt_turn_key overtaken_key;
ZEND_TLS const zend_fiber *overtaken_fiber;

static bool is_needed(const vt_turn *turn)
{
    return turn->calls || turn->is_granted || (turn->in_transaction && turn->holder->waiter);
}

static void set_holder(vt_turn *turn, vt_caller *holder)
{
    vt_caller *previous = turn->holder;
    vt_list_remove(&turn->holder_node);
    turn->holder = holder;
    turn->in_transaction = turn->is_counted = turn->is_granted = false;
    if (holder) {
        vt_list_append(&holder->turns, &turn->holder_node);
    }
    if (previous && !vt_list_linked(&previous->review_node)) {
        vt_caller_release(previous);
    }
}

/* To the first in the queue, or to nobody. */
static void hand_over(vt_turn *turn)
{
    vt_list *node = vt_list_shift(&turn->queue);
    vt_blocking_call *next = node ? VT_CONTAINER(node, vt_blocking_call, queue_node) : NULL;
    set_holder(turn, next ? next->caller : NULL);
    if (!next) {
        vt_address_remove(turns, turn->key);
        efree(turn);
        return;
    }
    turn->is_granted = true;
    turn->handovers++;
    if (next->caller->waiter) {
        vt_wake(next->caller->waiter, NULL);
    }
}

static void release_unneeded(vt_caller *caller)
{
    for (vt_list *node = caller->turns.next, *next; node != &caller->turns; node = next) {
        next = node->next;
        vt_turn *turn = VT_CONTAINER(node, vt_turn, holder_node);
        if (!is_needed(turn)) {
            hand_over(turn);
        }
    }
}

static void review(ZEND_ATTRIBUTE_UNUSED vt_job *job)
{
    while (to_review.next && !vt_list_empty(&to_review)) {
        vt_caller *caller = VT_CONTAINER(to_review.next, vt_caller, review_node);
        release_unneeded(caller);
        vt_list_remove(&caller->review_node);
        vt_caller_release(caller);
    }
    to_review = (vt_list){0};
}

static void review_later(vt_caller *caller)
{
    static const vt_job_type review_job = {.run = review, .name = "Voltaic\\yielding"};
    if (vt_list_linked(&caller->review_node) || !vt_peek_native_driver()) {
        return;
    }
    if (!to_review.next) {
        vt_list_init(&to_review);
        vt_queue(&review_job, NULL, NULL);
    }
    vt_list_append(&to_review, &caller->review_node);
}

void vt_turns_before_wait(vt_caller *caller)
{
    ZEND_ASSERT(caller->call && caller->waiter && "the call keeps the record alive, and the wait its transactions");
    overtaken_key = 0;
    release_unneeded(caller);
}

void vt_turns_after_wait(vt_caller *caller)
{
    VT_LIST_FOREACH (node, &caller->turns) {
        if (VT_CONTAINER(node, vt_turn, holder_node)->in_transaction) {
            review_later(caller);
        }
    }
}

/* The turn on KEY if another coroutine has it, after giving it to whoever is next if the holder is done. The caller's
 * own counts too while a waiting call has it: a destructor or a shutdown function can run on top of one. */
static vt_turn *find_foreign(vt_turn_key key, const vt_caller *caller)
{
    vt_turn *turn = key ? vt_address_find(turns, key) : NULL;
    if (turn && turn->holder != caller && !is_needed(turn)) {
        hand_over(turn);
        turn = vt_address_find(turns, key);
    }
    bool is_taken = turn && (turn->holder != caller || (caller->waiter && (turn->calls || turn->is_granted)));
    return is_taken ? turn : NULL;
}

static bool would_deadlock(const vt_turn *turn, const vt_caller *caller)
{
    while (turn && turn->holder != caller) {
        const vt_blocking_call *call = turn->holder->call;
        turn = call && call->awaited && call->awaited->holder != turn->holder ? call->awaited : NULL;
    }
    return turn && (turn->calls || turn->in_transaction);
}

static ZEND_COLD void refuse(const vt_blocking_call *call, const char *format, const char *detail)
{
    zend_string *name = vt_frame_name(call->frame), *reason = zend_strpprintf(0, format, detail);
    zend_throw_error(NULL, "%s%s %s", name ? ZSTR_VAL(name) : "This statement", name ? "()" : "", ZSTR_VAL(reason));
    vt_clear_string(&name);
    zend_string_release(reason);
}

/* Has the coroutine that was just woken run before any other. {main} does so anyway. */
static void run_next(const vt_caller *caller)
{
    vt_microtasks *queue = &vt_peek_native_driver()->microtasks;
    for (vt_job *job = queue->first; caller->fiber && job < queue->end; job++) {
        if (job->type == &vt_resume_job && job->subject == &caller->fiber->std) {
            vt_job resumption = *job;
            memmove(queue->first + 1, queue->first, (size_t)(job - queue->first) * sizeof(vt_job));
            *queue->first = resumption;
            return;
        }
    }
}

/* A layer that has already counted its transaction cannot let other coroutines run before it begins. So the holder's
 * call is finished at once, by blocking, and the holder stops there. */
static bool overtake(vt_turn *turn)
{
    vt_blocking_call *held_by = turn->holder->call;
    if (turn->in_transaction || turn->calls != 1 || !turn->holder->waiter || held_by->outer || held_by->awaited ||
        !held_by->kind->may_be_overtaken) {
        return false;
    }
    held_by->is_overtaken = true;
    held_by->manner = VT_MANNER_BLOCKS;
    vt_wake(turn->holder->waiter, NULL);
    run_next(turn->holder);
    return true;
}

/* For an overtaken call that has just finished: lets SUCCESSOR's transaction begin before this coroutine goes on. */
static void give_way(vt_blocking_call *call, vt_turn_key key, const vt_caller *successor)
{
    run_next(successor);
    vt_stash failure = vt_exception_stash();
    vt_waiter *waiter = vt_wait_begin("connection", NULL);
    if (waiter) {
        vt_queue(&vt_wake_job, vt_retain(&waiter->std), NULL);
        vt_blocking_call_park(call, waiter);
    }
    vt_exception_restore(failure);
    overtaken_key = key;
    overtaken_fiber = EG(active_fiber);
}

static uint64_t queue_deadline(void)
{
    return FG(default_socket_timeout) > 0 ? vt_deadline(vt_duration((double)FG(default_socket_timeout))) : VT_NEVER;
}

static void wait_in_queue(vt_blocking_call *call, vt_turn *turn)
{
    while (vt_list_linked(&call->queue_node) && !EG(exception)) {
        uint64_t handovers = turn->handovers;
        vt_waiter *waiter = vt_wait_begin("connection", NULL);
        if (!waiter) {
            return;
        }
        vt_wait_on_descriptors(waiter, NULL, 0, queue_deadline());
        vt_wait_cancel_on(waiter, call->cancellation);
        GC_ADDREF(&waiter->std); /* The queue's, or the collector could take the coroutine for abandoned. */
        vt_wait_outcome outcome = vt_blocking_call_park(call, waiter);
        vt_release_object(&waiter->std);
        if (outcome == VT_WAIT_TIMED_OUT && vt_list_linked(&call->queue_node) && turn->handovers == handovers) {
            refuse(call, "gave up waiting for a connection that another coroutine has held for %s",
                   "longer than default_socket_timeout");
        }
    }
}

static void join_queue(vt_blocking_call *call, vt_turn *turn, bool goes_first)
{
    vt_list_append(goes_first ? turn->queue.next : &turn->queue, &call->queue_node);
}

/* A grant that its call has not taken up yet goes to CALLER instead, and that call is next. */
static void take_grant(vt_turn *turn, vt_caller *caller)
{
    join_queue(turn->holder->call, turn, true);
    set_holder(turn, caller);
    review_later(caller);
}

static void forget_transaction(vt_turn_key key)
{
    vt_turn *turn = vt_address_find(turns, key);
    if (turn) {
        turn->in_transaction = turn->is_counted = false;
    }
}

static zend_never_inline bool wait_for_task(vt_blocking_call *call, vt_turn_key key, vt_list *queue)
{
    forget_transaction(key); /* After reading inside it, this coroutine would keep the turn while it waits. */
    const char *obstacle = vt_why_not_park(call);
    if (obstacle) {
        refuse(call, "would write inside another task's transaction, and cannot wait for its end %s", obstacle);
        return false;
    }
    vt_waiter *waiter = vt_wait_begin("connection", NULL);
    if (!waiter) {
        return false;
    }
    vt_wait_enlist(waiter, queue);
    vt_wait_on_descriptors(waiter, NULL, 0, queue_deadline());
    vt_wait_cancel_on(waiter, call->cancellation);
    if (vt_blocking_call_park(call, waiter) == VT_WAIT_TIMED_OUT) {
        refuse(call, "gave up waiting for the end of another task's transaction after %s", "default_socket_timeout");
    }
    return !EG(exception);
}

static zend_never_inline bool wait_for(vt_blocking_call *call, vt_turn *turn, bool is_urgent)
{
    const char *obstacle = vt_why_not_park(call);
    if (turn->is_granted && turn->holder != call->caller && (obstacle || is_urgent)) {
        take_grant(turn, call->caller);
        return true;
    }
    bool goes_first = is_urgent && !vt_why_not_switch(call) && overtake(turn);
    if (obstacle && !goes_first) {
        refuse(call, "needs a connection that another coroutine is using, and cannot wait for it %s", obstacle);
        return false;
    }
    if (would_deadlock(turn, call->caller)) {
        refuse(call, "would deadlock: %s",
               "it needs a connection whose coroutine is waiting for one that this coroutine holds");
        return false;
    }
    call->awaited = turn;
    join_queue(call, turn, goes_first);
    wait_in_queue(call, turn);
    call->awaited = NULL;
    if (vt_list_linked(&call->queue_node)) {
        vt_list_remove(&call->queue_node);
    } else {
        turn->is_granted = false;
        review_later(call->caller);
    }
    return !EG(exception);
}

static vt_turn *hold(vt_turn_key key, vt_blocking_call *call)
{
    vt_turn *turn = vt_address_find(turns, key);
    if (!turn) {
        turn = emalloc(sizeof(vt_turn));
        *turn = (vt_turn){.key = key, .holder = call->caller};
        vt_list_init(&turn->queue);
        vt_list_append(&call->caller->turns, &turn->holder_node);
        vt_address_add(&turns, key, turn);
    }
    ZEND_ASSERT(turn->holder == call->caller && "nobody else had it when its key was looked up");
    turn->kind = call->kind;
    turn->calls++;
    return turn;
}

bool vt_turns_take(vt_blocking_call *call)
{
    vt_list_init(&call->queue_node);
    vt_turn_key keys[VT_MAX_TURNS];
    for (unsigned i = 0; i < VT_MAX_TURNS;) {
        keys[i] = call->kind->key(call, i);
        vt_turn *foreign = find_foreign(keys[i], call->caller);
        if (foreign && !wait_for(call, foreign, vt_call_counting(call) == VT_COUNTED_BEFORE)) {
            return false;
        }
        vt_list *queue = foreign ? NULL : vt_task_transaction_queue(call, keys[i]);
        if (queue && !wait_for_task(call, keys[i], queue)) {
            return false;
        }
        i = foreign || queue ? 0 : i + 1;
    }
    bool is_counted = (call->flags & (VT_CALL_BEGINS | VT_CALL_SQL)) && vt_call_counting(call) != VT_NOT_COUNTED;
    for (unsigned i = 0; i < VT_MAX_TURNS; i++) {
        if (keys[i]) {
            call->turns[i] = hold(keys[i], call);
            call->turns[i]->is_counted |= is_counted;
        }
    }
    for (unsigned i = 0; i < VT_MAX_TURNS; i++) {
        if (!vt_task_transaction_clean_up(call, keys[i])) {
            refuse(call, "would write inside a transaction that %s", "a failed or cancelled task has left open");
            vt_turns_return(call);
            return false;
        }
    }
    return true;
}

void vt_turns_return(vt_blocking_call *call)
{
    vt_turn_key first_key = call->turns[0] ? call->turns[0]->key : 0;
    const vt_caller *successor = NULL;
    for (unsigned i = 0; i < VT_MAX_TURNS; i++) {
        vt_turn *turn = call->turns[i];
        if (!turn) {
            continue;
        }
        if (call->kind->in_transaction) {
            turn->in_transaction =
                !call->abort.exception && call->kind->in_transaction(call, turn->key, turn->in_transaction);
            turn->is_counted &= turn->in_transaction;
            turn->in_transaction ? vt_task_transaction_open(call, turn->key, turn->is_counted)
                                 : vt_task_transaction_close(turn->key);
        }
        if (--turn->calls) {
            continue;
        }
        bool is_awaited = !vt_list_empty(&turn->queue);
        if (turn->in_transaction || (is_awaited && !call->is_overtaken)) {
            review_later(call->caller);
            continue;
        }
        if (is_awaited && !successor) {
            successor = VT_CONTAINER(turn->queue.next, vt_blocking_call, queue_node)->caller;
        }
        hand_over(turn);
    }
    if (UNEXPECTED(successor) && !vt_is_exiting() && vt_wait_can_park()) {
        give_way(call, first_key, successor);
    } else if (call->flags & (VT_CALL_SQL | VT_CALL_FRAGILE)) {
        overtaken_key = 0;
    }
}

bool vt_turns_forbid_yielding(const vt_caller *caller)
{
    VT_LIST_FOREACH (node, &caller->turns) {
        if (VT_CONTAINER(node, vt_turn, holder_node)->is_counted) {
            return true;
        }
    }
    return false;
}

static vt_caller *user_of(const vt_turn *turn)
{
    bool is_other = turn->holder->fiber != EG(active_fiber);
    /* The collector may run as a call parks, and so free something of that call's own connection. */
    return (is_other ? turn->calls || (turn->in_transaction && turn->holder->waiter)
                     : turn->calls && turn->holder->waiter)
               ? turn->holder
               : NULL;
}

vt_caller *vt_turn_user(vt_turn_key key)
{
    const vt_turn *turn = vt_address_find(turns, key);
    return turn ? user_of(turn) : NULL;
}

bool vt_turn_is_available(vt_turn_key key)
{
    const vt_turn *turn = vt_address_find(turns, key);
    return !turn || (turn->holder->fiber == EG(active_fiber) && !turn->holder->waiter);
}

void vt_turn_evict(vt_turn_key key, const char *closer)
{
    const vt_caller *user = vt_turn_user(key);
    if (user && user->waiter) {
        zend_string *message = zend_strpprintf(0, "Another coroutine called %s() during this call", closer);
        zend_object *error = vt_exception_new(zend_ce_error, message, 0, NULL);
        vt_wake_throw(user->waiter, error);
        vt_release_object(error);
    }
}

bool vt_turns_any_in_use(const vt_call_kind *kind)
{
    if (turns) {
        const vt_turn *turn;
        ZEND_HASH_FOREACH_PTR(turns, turn)
            if ((turn->kind == kind || turn->kind->borrows) && user_of(turn)) {
                return true;
            }
        ZEND_HASH_FOREACH_END();
    }
    return false;
}

const vt_caller *vt_turn_awaited_holder(const vt_blocking_call *call)
{
    return call->awaited && call->awaited->holder != call->caller ? call->awaited->holder : NULL;
}

bool vt_turn_was_overtaken(vt_turn_key key)
{
    return key && key == overtaken_key && overtaken_fiber == EG(active_fiber);
}

void vt_turn_end_transaction(vt_turn_key key)
{
    forget_transaction(key);
    vt_task_transaction_close(key);
}

void vt_turns_free(void)
{
    if (turns) {
        vt_turn *turn;
        ZEND_HASH_FOREACH_PTR(turns, turn)
            efree(turn);
        ZEND_HASH_FOREACH_END();
    }
    vt_address_table_free(&turns);
    to_review = (vt_list){0};
    overtaken_key = 0;
}
