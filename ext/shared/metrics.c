#include "ext/shared/metrics.h"

#include "ext/shared/channel.h"
#include "ext/shared/map.h"
#include "ext/shared/pool.h"

/* What is known of an object, or of several together: each vt_shared_event, and then these. */
enum {
    BUFFERED = VT_EVENT_COUNT,
    SENDERS,
    RECEIVERS,
    ENTRIES,
    MAX_ENTRIES,
    MAP_SATURATION,
    POOL_SIZE,
    IN_USE,
    IDLE,
    WAITING,
    OBJECTS,
    OPERATIONS,
    BYTES,
    FIGURE_COUNT
};

typedef struct row {
    vt_kind kind;
    uint64_t id;
    double figures[FIGURE_COUNT];
} row;

typedef struct snapshot {
    row total;
    row others; /* The containers that have no series of their own. */
    row by_kind[VT_KIND_COUNT];
    double arena_bytes, entries_saturation, bytes_saturation;
    size_t count;
    row objects[(VT_KIND_COUNT - VT_KIND_MAP) * VT_MOST_SERIES];
} snapshot;

#define BY_TYPE VT_KIND_COUNT

static const char *const acquire_results[] = {"ok", "timeout", "saturated", NULL};
static const char *const eviction_reasons[] = {"idle_timeout", "evict", "shutdown", "surplus", "cancelled", NULL};

static const struct family {
    const char *name, *help;
    vt_kind kind; /* Whose objects' ids label it, or BY_TYPE. */
    unsigned figure;
    const char *label; /* If set, each of its VALUES has a figure, from FIGURE on. */
    const char *const *values;
} families[] = {
#define FAMILY(short_name, text, ...)                                         \
    {                                                                         \
        .name = "oxphp_shared_" short_name, .help = text, .kind = __VA_ARGS__ \
    }
    FAMILY("objects_total", "Live Shared objects.", BY_TYPE, OBJECTS),
    FAMILY("operations_total", "Calls on Shared objects.", BY_TYPE, OPERATIONS),
    FAMILY("bytes", "Bytes in Shared objects and their values.", BY_TYPE, BYTES),
    FAMILY("channel_count", "Items buffered in channels.", VT_KIND_CHANNEL, BUFFERED),
    FAMILY("channel_senders_blocked", "Senders waiting for room.", VT_KIND_CHANNEL, SENDERS),
    FAMILY("channel_receivers_blocked", "Receivers waiting for an item.", VT_KIND_CHANNEL, RECEIVERS),
    FAMILY("channel_items_sent_total", "Items that channels accepted.", VT_KIND_CHANNEL, VT_EVENT_ITEM_SENT),
    FAMILY("channel_items_dropped_total", "Items never delivered.", VT_KIND_CHANNEL, VT_EVENT_ITEM_DROPPED),
    FAMILY("map_entries", "Entries in maps.", VT_KIND_MAP, ENTRIES),
    FAMILY("map_max_entries", "Caps of capped maps.", VT_KIND_MAP, MAX_ENTRIES),
    FAMILY("map_saturation", "Share in use of a capped map.", VT_KIND_MAP, MAP_SATURATION),
    FAMILY("pool_count", "Objects in pools.", VT_KIND_POOL, POOL_SIZE),
    FAMILY("pool_in_use", "Pool objects in use.", VT_KIND_POOL, IN_USE),
    FAMILY("pool_idle", "Idle pool objects.", VT_KIND_POOL, IDLE),
    FAMILY("pool_waiting", "Coroutines waiting for a pool object.", VT_KIND_POOL, WAITING),
    FAMILY("pool_acquire_total", "Attempts to acquire a pool object.", VT_KIND_POOL, VT_EVENT_POOL_ACQUIRE, "result",
           acquire_results),
    FAMILY("pool_evicted_total", "Pool objects destroyed.", VT_KIND_POOL, VT_EVENT_EVICTED_AS_EXPIRED, "reason",
           eviction_reasons),
    FAMILY("pool_wait_seconds", "Time spent waiting for pool objects.", VT_KIND_POOL, VT_EVENT_POOL_WAIT_NANOSECOND),
#undef FAMILY
};

#define FAMILIES_END (families + sizeof(families) / sizeof(families[0]))

/* The `type` label. "Value" has the bytes of all stored values and tables, and "Registry" the calls of that class. */
static const char *const type_names[VT_KIND_COUNT] = {
    [VT_KIND_VALUE] = "Value",     [VT_REGISTRY_OPERATIONS] = "Registry",
    [VT_KIND_COUNTER] = "Counter", [VT_KIND_ATOMIC] = "Atomic",
    [VT_KIND_FLAG] = "Flag",       [VT_KIND_MUTEX] = "Mutex",
    [VT_KIND_ONCE] = "Once",       [VT_KIND_MAP] = "Map",
    [VT_KIND_CHANNEL] = "Channel", [VT_KIND_POOL] = "Pool",
};

static double blocked_at(const vt_wait_queue *queue)
{
    return (double)(vt_lock_peek(&queue->waiting) + vt_lock_peek(&queue->granted));
}

static void measure_container(const vt_container *container, double *figures)
{
    vt_kind kind = container->shared.object.kind;
    if (kind == VT_KIND_CHANNEL) {
        const vt_channel *channel = (const vt_channel *)container;
        figures[BUFFERED] = (double)vt_channel_count(channel);
        figures[SENDERS] = blocked_at(&channel->senders.queue);
        figures[RECEIVERS] = blocked_at(&channel->receivers.queue);
        figures[VT_EVENT_ITEM_SENT] = (double)channel->senders.position;
        figures[VT_EVENT_ITEM_DROPPED] = (double)channel->dropped;
    } else if (kind == VT_KIND_MAP) {
        const vt_map *map = (const vt_map *)container;
        figures[ENTRIES] = (double)vt_lock_peek(&map->entries.count);
        figures[MAX_ENTRIES] = (double)map->max_entries;
        figures[MAP_SATURATION] = map->max_entries ? figures[ENTRIES] / figures[MAX_ENTRIES] : 0;
    } else {
        vt_pool_counts *counts = vt_at(((const vt_pool *)container)->counts);
        vt_pool_stats stats = vt_pool_counts_stats(counts);
        figures[POOL_SIZE] = (double)(stats.in_use + stats.idle);
        figures[IN_USE] = (double)stats.in_use;
        figures[IDLE] = (double)stats.idle;
        figures[WAITING] = (double)stats.waiting;
        for (size_t event = 0; event < VT_POOL_EVENT_COUNT; event++) {
            figures[event] = (double)counts->events[event];
        }
    }
}

static void add_gauges(row *sum, const row *part)
{
    for (size_t i = VT_EVENT_COUNT; i < FIGURE_COUNT; i++) {
        sum->figures[i] =
            i == MAP_SATURATION ? MAX(sum->figures[i], part->figures[i]) : sum->figures[i] + part->figures[i];
    }
}

static void add_container(vt_container *container, void *context)
{
    snapshot *all = context;
    row own = {.kind = container->shared.object.kind, .id = container->shared.id};
    measure_container(container, own.figures);
    add_gauges(&all->total, &own);
    if (container->has_series) {
        ZEND_ASSERT(all->count < sizeof(all->objects) / sizeof(row) && "vt_graph_register() bounds the series");
        all->objects[all->count++] = own;
    } else {
        add_gauges(&all->others, &own);
    }
}

static void add_participant(snapshot *all, const vt_holdings *holdings)
{
    for (size_t event = 0; event < VT_EVENT_COUNT; event++) {
        all->others.figures[event] += (double)holdings->events[false][event];
        all->total.figures[event] += (double)(holdings->events[false][event] + holdings->events[true][event]);
    }
    for (vt_kind kind = 0; kind < VT_KIND_COUNT; kind++) {
        vt_kind type = kind == VT_KIND_POOL_COUNTS ? VT_KIND_POOL : kind;
        all->by_kind[kind].figures[OPERATIONS] += (double)holdings->operations[kind];
        all->by_kind[type < VT_KIND_COUNTER ? VT_KIND_VALUE : type].figures[BYTES] +=
            vt_kind_is_stored(kind) ? (double)holdings->bytes[kind] : 0;
        all->arena_bytes += (double)holdings->bytes[kind];
    }
}

/* For the caller to efree(). */
static snapshot *take_snapshot(void)
{
    snapshot *all = ecalloc(1, sizeof(snapshot));
    if (!vt_arena.base || !vt_participant_open() || !vt_shared_exists()) {
        return all;
    }
    const vt_shared_root *root = vt_shared_state();
    for (uint32_t slot = 0; slot < vt_participant_count(); slot++) {
        add_participant(all, vt_holdings_at(slot));
    }
    for (vt_kind kind = 0; kind < VT_KIND_COUNT; kind++) {
        all->by_kind[kind].figures[OBJECTS] = (double)root->live_by_kind[kind];
        add_gauges(&all->total, &all->by_kind[kind]);
    }
    all->entries_saturation = all->total.figures[OBJECTS] / (double)root->limits.entries;
    all->bytes_saturation = all->total.figures[BYTES] / (double)root->limits.bytes;
    vt_graph_visit(add_container, all);
    return all;
}

static vt_shared_metric metric_of(const struct family *family)
{
    bool is_counter = family->figure < VT_EVENT_COUNT || family->figure == OPERATIONS;
    return (vt_shared_metric){family->name, family->help, is_counter, 0};
}

/* Evictions are added up over their reasons, whereas only the acquisitions that succeeded count. */
static double total_of(const struct family *family, const double *figures)
{
    double sum = figures[family->figure];
    for (size_t i = 1; family->values == eviction_reasons && family->values[i]; i++) {
        sum += figures[family->figure + i];
    }
    return family->figure == VT_EVENT_POOL_WAIT_NANOSECOND ? sum / VT_SECOND : sum;
}

static const vt_shared_metric total_bytes = {"oxphp_shared_total_bytes", "Bytes in Shared objects, tasks and results.",
                                             false, 0};
static const vt_shared_metric saturation = {"oxphp_shared_capacity_saturation", "Share in use of a global limit.",
                                            false, 0};
static const vt_shared_metric deadlocks = {"oxphp_shared_deadlock_detected_total", "DeadlockExceptions thrown.", true,
                                           0};

void vt_shared_metrics(void (*report)(const vt_shared_metric *metric, void *context), void *context)
{
    snapshot *all = take_snapshot();
    vt_shared_metric global[] = {total_bytes, saturation, deadlocks};
    global[0].value = all->arena_bytes;
    global[1].value = MAX(all->entries_saturation, all->bytes_saturation);
    global[2].value = all->total.figures[VT_EVENT_DEADLOCK];
    for (size_t i = 0; i < sizeof(global) / sizeof(global[0]); i++) {
        report(&global[i], context);
    }
    for (const struct family *family = families; family < FAMILIES_END; family++) {
        vt_shared_metric metric = metric_of(family);
        metric.value = total_of(family, all->total.figures);
        report(&metric, context);
    }
    efree(all);
}

typedef struct reporter {
    void (*report)(const vt_shared_sample *sample, void *context);
    void *context;
    vt_shared_sample sample; /* With the name, help and type of the metric that is being reported. */
} reporter;

static void begin_metric(reporter *out, vt_shared_metric metric)
{
    const char *type = metric.is_counter ? "counter" : "gauge";
    out->sample = (vt_shared_sample){.name = metric.name, .help = metric.help, .type = type};
}

static ZEND_ATTRIBUTE_FORMAT(printf, 4, 5) void emit(reporter *out, const char *suffix, double value,
                                                     const char *labels_format, ...)
{
    char labels[96];
    va_list arguments;
    va_start(arguments, labels_format);
    ap_php_vsnprintf(labels, sizeof(labels), labels_format, arguments);
    va_end(arguments);
    vt_shared_sample sample = out->sample;
    sample.suffix = suffix;
    sample.labels = labels;
    sample.value = value;
    out->report(&sample, out->context);
}

static void emit_histogram(reporter *out, const char *id, const double *figures)
{
    static const char *const bounds[VT_WAIT_BOUNDS] = {"0.001", "0.01", "0.1", "1", "10"};
    double count = figures[VT_EVENT_POOL_ACQUIRE] + figures[VT_EVENT_POOL_TIMEOUT];
    out->sample.type = "histogram";
    for (size_t i = 0; i < VT_WAIT_BOUNDS; i++) {
        emit(out, "_bucket", MAX(count - figures[VT_EVENT_POOL_WAIT_PAST_BOUND + i], 0), "{%s,le=\"%s\"}", id,
             bounds[i]);
    }
    emit(out, "_bucket", count, "{%s,le=\"+Inf\"}", id);
    emit(out, "_sum", figures[VT_EVENT_POOL_WAIT_NANOSECOND] / VT_SECOND, "{%s}", id);
    emit(out, "_count", count, "{%s}", id);
}

static void emit_row(reporter *out, const struct family *family, const row *row)
{
    static const char *const labels[] = {"map_id", "channel_id", "pool_id"};
    char id[48];
    snprintf(id, sizeof(id), row->id ? "%s=\"%" PRIu64 "\"" : "%s=\"other\"", labels[family->kind - VT_KIND_MAP],
             row->id);
    if (family->figure == VT_EVENT_POOL_WAIT_NANOSECOND) {
        emit_histogram(out, id, row->figures);
    } else if (!family->label) {
        emit(out, "", row->figures[family->figure], "{%s}", id);
    }
    for (size_t i = 0; family->label && family->values[i]; i++) {
        emit(out, "", row->figures[family->figure + i], "{%s,%s=\"%s\"}", id, family->label, family->values[i]);
    }
}

static void emit_family(reporter *out, const struct family *family, const snapshot *all)
{
    begin_metric(out, metric_of(family));
    if (family->kind != BY_TYPE) {
        for (const row *row = all->objects; row < all->objects + all->count; row++) {
            if (row->kind == family->kind) {
                emit_row(out, family, row);
            }
        }
        emit_row(out, family, &all->others);
        return;
    }
    for (vt_kind kind = 0; kind < VT_KIND_COUNT; kind++) {
        if (kind >= VT_KIND_COUNTER || (kind == VT_KIND_VALUE && family->figure == BYTES) ||
            (kind == VT_REGISTRY_OPERATIONS && family->figure == OPERATIONS)) {
            emit(out, "", all->by_kind[kind].figures[family->figure], "{type=\"%s\"}", type_names[kind]);
        }
    }
}

void vt_shared_samples(void (*report)(const vt_shared_sample *sample, void *context), void *context)
{
    snapshot *all = take_snapshot();
    reporter out = {.report = report, .context = context};
    begin_metric(&out, total_bytes);
    emit(&out, "", all->arena_bytes, "%s", "");
    begin_metric(&out, saturation);
    emit(&out, "", all->entries_saturation, "{kind=\"entries\"}");
    emit(&out, "", all->bytes_saturation, "{kind=\"bytes\"}");
    begin_metric(&out, deadlocks);
    emit(&out, "", all->total.figures[VT_EVENT_DEADLOCK], "%s", "");
    for (const struct family *family = families; family < FAMILIES_END; family++) {
        emit_family(&out, family, all);
    }
    efree(all);
}
