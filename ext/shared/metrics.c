#include "ext/shared/metrics.h"

#include "ext/shared/channel.h"
#include "ext/shared/map.h"
#include "ext/shared/pool.h"

typedef struct totals {
    double objects, bytes, arena_bytes, saturation;
    double buffered, senders, receivers;
    double entries, max_entries, map_saturation;
    double in_use, idle, waiting;
    double events[VT_EVENT_POOL_WAIT_NANOSECOND + 1];
} totals;

static double blocked_at(const vt_wait_queue *queue)
{
    return (double)(vt_lock_peek(&queue->waiting) + vt_lock_peek(&queue->granted));
}

static void add_container(vt_container *container, void *context)
{
    totals *sum = context;
    vt_kind kind = container->shared.object.kind;
    if (kind == VT_KIND_CHANNEL) {
        const vt_channel *channel = (vt_channel *)container;
        sum->buffered += (double)vt_channel_count(channel);
        sum->senders += blocked_at(&channel->senders.queue);
        sum->receivers += blocked_at(&channel->receivers.queue);
    } else if (kind == VT_KIND_MAP) {
        const vt_map *map = (vt_map *)container;
        double entries = (double)vt_lock_peek(&map->entries.count), cap = (double)map->max_entries;
        sum->entries += entries;
        sum->max_entries += cap;
        sum->map_saturation = MAX(sum->map_saturation, map->max_entries ? entries / cap : 0);
    } else if (kind == VT_KIND_POOL) {
        vt_pool_stats stats = vt_pool_counts_stats(vt_at(((vt_pool *)container)->counts));
        sum->in_use += (double)stats.in_use;
        sum->idle += (double)stats.idle;
        sum->waiting += (double)stats.waiting;
    }
}

static void measure(totals *sum)
{
    const vt_shared_root *root = vt_shared_state();
    sum->objects = (double)root->live;
    sum->bytes = (double)vt_shared_bytes();
    sum->arena_bytes = sum->bytes + (double)(vt_kind_bytes(VT_KIND_MESSAGE) + vt_kind_bytes(VT_KIND_TASK));
    sum->saturation = MAX(sum->objects / (double)root->limits.entries, sum->bytes / (double)root->limits.bytes);
    for (uint32_t slot = 0; slot < vt_participant_count(); slot++) {
        for (size_t event = 0; event < sizeof(sum->events) / sizeof(sum->events[0]); event++) {
            sum->events[event] += (double)vt_holdings_at(slot)->events[event];
        }
    }
    vt_graph_visit(add_container, sum);
}

void vt_shared_metrics(void (*report)(const vt_shared_metric *metric, void *context), void *context)
{
    totals sum = {0};
    if (vt_arena.base && vt_participant_open() && vt_shared_exists()) {
        measure(&sum);
    }
    const double *events = sum.events;
    const vt_shared_metric metrics[] = {
        {"oxphp_shared_objects_total", "Live Shared objects.", false, sum.objects},
        {"oxphp_shared_operations_total", "Calls on Shared objects.", true, events[VT_EVENT_OPERATION]},
        {"oxphp_shared_bytes", "Bytes in Shared objects and their values.", false, sum.bytes},
        {"oxphp_shared_total_bytes", "The same, with tasks and results in transit.", false, sum.arena_bytes},
        {"oxphp_shared_capacity_saturation", "Share in use of the nearer global limit.", false, sum.saturation},
        {"oxphp_shared_deadlock_detected_total", "DeadlockExceptions thrown.", true, events[VT_EVENT_DEADLOCK]},
        {"oxphp_shared_channel_count", "Items buffered in channels.", false, sum.buffered},
        {"oxphp_shared_channel_senders_blocked", "Senders waiting for room.", false, sum.senders},
        {"oxphp_shared_channel_receivers_blocked", "Receivers waiting for an item.", false, sum.receivers},
        {"oxphp_shared_channel_items_sent_total", "Items that channels accepted.", true, events[VT_EVENT_ITEM_SENT]},
        {"oxphp_shared_channel_items_dropped_total", "Items never delivered.", true, events[VT_EVENT_ITEM_DROPPED]},
        {"oxphp_shared_map_entries", "Entries in maps.", false, sum.entries},
        {"oxphp_shared_map_max_entries", "Sum of the caps of capped maps.", false, sum.max_entries},
        {"oxphp_shared_map_saturation", "Share in use of the fullest capped map.", false, sum.map_saturation},
        {"oxphp_shared_pool_count", "Objects in pools.", false, sum.in_use + sum.idle},
        {"oxphp_shared_pool_in_use", "Pool objects in use.", false, sum.in_use},
        {"oxphp_shared_pool_idle", "Idle pool objects.", false, sum.idle},
        {"oxphp_shared_pool_waiting", "Coroutines waiting for a pool object.", false, sum.waiting},
        {"oxphp_shared_pool_acquire_total", "Pool slots acquired.", true, events[VT_EVENT_POOL_ACQUIRE]},
        {"oxphp_shared_pool_evicted_total", "Idle pool objects destroyed.", true, events[VT_EVENT_POOL_EVICTION]},
        {"oxphp_shared_pool_wait_seconds", "Time spent waiting for pool objects.", true,
         events[VT_EVENT_POOL_WAIT_NANOSECOND] / VT_SECOND},
    };
    for (size_t i = 0; i < sizeof(metrics) / sizeof(metrics[0]); i++) {
        report(&metrics[i], context);
    }
}
