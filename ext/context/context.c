#include "ext/context/context.h"

#include "ext/context/autoloaders.h"
#include "ext/context/classes.h"
#include "ext/context/constants.h"
#include "ext/context/globals.h"
#include "ext/context/phars.h"
#include "ext/context/placeholder.h"
#include "ext/context/process_state.h"
#include "ext/context/settings.h"
#include "ext/context/task_scope.h"
#include "ext/context/unavailable.h"
#include "ext/context/warnings.h"
#include "ext/engine/arrays.h"
#include "ext/engine/builtin.h"
#include "ext/transfer/file_versions.h"

#include <pthread.h>

/* Tasks of several callers may alternate in a worker. It forgets all sections when it has read this many. */
#define MAX_REMEMBERED 64

static const struct {
    zend_array *(*current)(void); /* Borrowed. */
    const char *label;            /* Precedes an entry's key in messages. */
} kinds[VT_SECTION_COUNT] = {
    [VT_SECTION_AUTOLOADERS] = {vt_autoloaders_current, ""},
    [VT_SECTION_CLASSES] = {vt_classes_current, ""},
    [VT_SECTION_PHARS] = {vt_phars_current, ""},
    [VT_SECTION_SETTINGS] = {vt_settings_current, ""},
    [VT_SECTION_CONSTANTS] = {vt_constants_current, "constant "},
    [VT_SECTION_ENUM_CONSTANTS] = {vt_enum_constants_current, ""},
    [VT_SECTION_GLOBAL_NAMES] = {vt_global_names_current, ""},
    [VT_SECTION_FILE_VERSIONS] = {vt_file_versions_current, ""},
};

typedef struct context_state {
    /* As a caller: the latest context, and its sections. */
    vt_hold *context;
    zend_array *sent[VT_SECTION_COUNT];
    vt_hold *blobs[VT_SECTION_COUNT];
    uint32_t generation; /* Of the arena that these holds are in. */

    /* As a worker. */
    zend_array *remembered; /* A section's id => its array. */
    uint64_t latest_id;
    zend_array *latest[VT_SECTION_COUNT];
} context_state;

ZEND_TLS context_state state;
ZEND_TLS uint32_t blobs_written;

static void begin_blob(vt_encoder *encoder)
{
    vt_encoder_init(encoder, VT_VALUE_MAX_SIZE);
    encoder->mode = VT_ENCODE_STORED;
    vt_encode_number(encoder, (uint64_t)vt_self_id << 32 | ++blobs_written);
}

static bool end_blob(vt_encoder *encoder, vt_hold **slot)
{
    vt_blob *blob = vt_encoder_finish(encoder, VT_KIND_MESSAGE);
    vt_hold_drop(*slot);
    *slot = blob ? vt_hold_adopt(&blob->object) : NULL;
    if (blob && !*slot) {
        vt_object_release(&blob->object);
    }
    return *slot;
}

/* Each entry is its key, why it cannot cross or an empty string, and then any value. */
static bool write_section(zend_array *entries, vt_hold **slot)
{
    vt_encoder encoder, trial;
    begin_blob(&encoder);
    vt_encode_number(&encoder, zend_hash_num_elements(entries));
    zend_string *key;
    const zval *value;
    ZEND_HASH_FOREACH_STR_KEY_VAL(entries, key, value)
        vt_encoder_init(&trial, VT_VALUE_MAX_SIZE);
        trial.mode = encoder.mode;
        bool crosses = Z_TYPE_P(value) <= IS_STRING || vt_encode(&trial, value);
        vt_encoder_discard(&trial);
        vt_encode_string(&encoder, key);
        vt_encode_bytes(&encoder, trial.reason, strlen(trial.reason));
        if (crosses) {
            vt_encode(&encoder, value);
        }
    ZEND_HASH_FOREACH_END();
    return end_blob(&encoder, slot);
}

vt_blob *vt_context_capture(void)
{
    bool is_whole = state.context && state.generation == vt_arena.generation, changed = !is_whole;
    state.generation = 0;
    for (size_t i = 0; i < VT_SECTION_COUNT; i++) {
        zend_array *entries = kinds[i].current();
        if (UNEXPECTED(entries != state.sent[i] || !is_whole)) {
            changed = true;
            vt_array_assign(&state.sent[i], entries);
            if (!write_section(entries, &state.blobs[i])) {
                return NULL;
            }
        }
    }
    if (UNEXPECTED(changed)) {
        vt_encoder encoder;
        begin_blob(&encoder);
        for (size_t i = 0; i < VT_SECTION_COUNT; i++) {
            vt_encode_blob(&encoder, vt_at(state.blobs[i]->object));
        }
        if (!end_blob(&encoder, &state.context)) {
            return NULL;
        }
    }
    state.generation = vt_arena.generation;
    return vt_at(state.context->object);
}

static zend_array *read_section(vt_decoder *decoder, const char *label)
{
    uint32_t count = vt_decode_number(decoder);
    zend_array *entries = zend_new_array(count);
    for (; count > 0 && !EG(exception); count--) {
        zend_string *key = vt_decode_string(decoder);
        size_t length;
        const char *reason = vt_decode_bytes(decoder, &length);
        zval value;
        if (length > 0) {
            vt_placeholder_new(&value, zend_strpprintf(0, "The caller's %s%s cannot cross to a task: it holds %.*s",
                                                       label, ZSTR_VAL(key), (int)length, reason));
        }
        if (length > 0 || vt_decode(decoder, &value)) {
            zend_hash_add_new(entries, key, &value);
        }
        zend_string_release(key);
    }
    if (EG(exception)) {
        vt_array_assign_new(&entries, NULL);
    }
    return entries;
}

/* Returns a reference, or NULL with an exception. */
static zend_array *find_section(const vt_blob *blob, const char *label)
{
    vt_decoder decoder;
    vt_decoder_init(&decoder, blob);
    uint64_t id = vt_decode_number(&decoder);
    const zval *known = state.remembered ? zend_hash_index_find(state.remembered, id) : NULL;
    if (known) {
        return vt_array_retain(Z_ARR_P(known));
    }
    zval entries;
    ZVAL_ARR(&entries, read_section(&decoder, label));
    if (Z_ARR(entries)) {
        if (!state.remembered || zend_hash_num_elements(state.remembered) == MAX_REMEMBERED) {
            vt_array_assign_new(&state.remembered, zend_new_array(0));
        }
        zend_hash_index_update(state.remembered, id, &entries);
    }
    return vt_array_retain(Z_ARR(entries));
}

bool vt_context_read(vt_decoder *input, zend_array *sections[VT_SECTION_COUNT])
{
    uint64_t id = vt_decode_number(input);
    const vt_blob *context = vt_decode_blob(input);
    if (EXPECTED(id == state.latest_id)) {
        for (size_t i = 0; i < VT_SECTION_COUNT; i++) {
            sections[i] = vt_array_retain(state.latest[i]);
        }
        return true;
    }
    vt_decoder decoder;
    vt_decoder_init(&decoder, context);
    vt_decode_number(&decoder);
    for (size_t i = 0; i < VT_SECTION_COUNT; i++) {
        if (!(sections[i] = find_section(vt_decode_blob(&decoder), kinds[i].label))) {
            return false;
        }
    }
    state.latest_id = id;
    for (size_t i = 0; i < VT_SECTION_COUNT; i++) {
        vt_array_assign(&state.latest[i], sections[i]);
    }
    return true;
}

static void startup(ZEND_ATTRIBUTE_UNUSED int module_number)
{
    vt_class_finder = vt_class_find;
    vt_placeholder_startup();
    vt_warnings_startup();
}

static void wrap_builtins(void)
{
    vt_autoloaders_wrap_builtins();
    vt_classes_hook_autoloading();
    vt_phars_wrap_methods();
    vt_settings_wrap_builtins();
    vt_process_state_wrap_builtins();
    vt_task_scopes_wrap_builtins();
    vt_unavailable_wrap_builtins();
}

static void activate(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, wrap_builtins);
}

/* No task is dispatched or run from here on. */
static void deactivate(void)
{
    vt_hold_drop(state.context);
    for (size_t i = 0; i < VT_SECTION_COUNT; i++) {
        vt_hold_drop(state.blobs[i]);
        vt_array_assign(&state.sent[i], NULL);
        vt_array_assign(&state.latest[i], NULL);
    }
    vt_array_assign(&state.remembered, NULL);
    state = (context_state){0};
    vt_task_scopes_deactivate();
    vt_autoloaders_deactivate();
    vt_classes_deactivate();
    vt_phars_deactivate();
    vt_settings_deactivate();
    vt_process_state_deactivate();
    vt_constants_deactivate();
    vt_globals_deactivate();
}

static void shut_down(void)
{
    vt_classes_shutdown();
    vt_builtins_shutdown();
}

const vt_component vt_context_component = {
    .startup = startup,
    .activate = activate,
    .deactivate = deactivate,
    .shutdown = shut_down,
};
