#include "ext/engine/libraries.h"

#include "ext/version.h"

#include <ext/standard/info.h>

#define REMEMBERED_LOG_LINES 16

const vt_package vt_packages[VT_LIBRARY_COUNT] = {
    [VT_REVOLT] = {"revolt/event-loop", "1.0.0", "1.0.9"},
    [VT_AMP] = {"amphp/amp", "3.0.0", "3.1.3"},
};

typedef struct library_state {
    zend_string *reason; /* Owned: why we stand aside. NULL while we do not. */
    vt_library culprit;  /* The library that the reason is about. */
    bool is_present;     /* The program has a copy that we implement. */
    bool is_declared;    /* We have skipped one of that copy's declarations, which will not run again. */
} library_state;

ZEND_TLS library_state states[VT_LIBRARY_COUNT];
ZEND_TLS vt_name_set given_up;

bool vt_library_is_foreign(vt_library library)
{
    return states[library].reason != NULL;
}

bool vt_library_may_declare(const vt_name *name)
{
    bool is_ours = vt_name_is_visible(name);
    states[name->library].is_declared |= is_ours && !vt_library_is_foreign(name->library);
    return !is_ours;
}

static zend_string *explain(vt_library library, const vt_library_copy *copy, const char *path)
{
    const vt_package *package = &vt_packages[library];
    return zend_strpprintf(0, "Voltaic " VOLTAIC_VERSION " implements %s %s, but %s %s%s%s%s", package->name,
                           package->newest, path, *copy->version ? "is version " : "is another version", copy->version,
                           *copy->difference ? ", which has " : "", copy->difference);
}

static void throw_with_remedy(const char *problem, vt_library culprit, const zend_string *reason)
{
    zend_throw_error(NULL, "%s: %s. Require %s:%s, upgrade Voltaic, or set voltaic.enabled=0", problem,
                     ZSTR_VAL(reason), vt_packages[culprit].name, vt_packages[culprit].newest);
}

void vt_library_throw(vt_library library, const char *problem)
{
    ZEND_ASSERT(vt_library_is_foreign(library) && "there is a reason to give");
    throw_with_remedy(problem, states[library].culprit, states[library].reason);
}

/* Once for each reason, however many requests this process serves. */
static void log_reason(vt_library culprit, zend_string *reason)
{
    ZEND_TLS zend_ulong logged[REMEMBERED_LOG_LINES];
    ZEND_TLS size_t count;
    for (size_t i = 0; i < REMEMBERED_LOG_LINES; i++) {
        if (logged[i] == zend_string_hash_val(reason)) {
            return;
        }
    }
    logged[count++ % REMEMBERED_LOG_LINES] = zend_string_hash_val(reason);
    zend_string *line =
        zend_strpprintf(0, "%s. The program runs on its own copy; to run natively, require %s:%s or upgrade Voltaic",
                        ZSTR_VAL(reason), vt_packages[culprit].name, vt_packages[culprit].newest);
    php_log_err(ZSTR_VAL(line));
    zend_string_release(line);
}

static vt_name_set names_of_class(const zend_class_entry *class)
{
    for (const vt_name *name = vt_names; class->type == ZEND_INTERNAL_CLASS && name < vt_names + vt_name_count;
         name++) {
        if (name->class == class) {
            return vt_name_bit(name);
        }
    }
    return 0;
}

/* PHP binds a script's classes to their parents before its first line, and so before its autoloader, runs. */
static vt_name_set inherited_names(void)
{
    vt_name_set inherited = 0;
    const zend_class_entry *class;
    ZEND_HASH_FOREACH_PTR(CG(class_table), class)
        if (class->type == ZEND_USER_CLASS && (class->ce_flags & ZEND_ACC_LINKED)) {
            inherited |= class->parent ? names_of_class(class->parent) : 0;
            for (uint32_t i = 0; i < class->num_interfaces; i++) {
                inherited |= names_of_class(class->interfaces[i]);
            }
        }
    ZEND_HASH_FOREACH_END();
    return inherited;
}

static vt_name_set instantiated_names(void)
{
    vt_name_set instantiated = 0;
    for (uint32_t i = 1; i < EG(objects_store).top; i++) {
        const zend_object *object = EG(objects_store).object_buckets[i];
        instantiated |= IS_OBJ_VALID(object) ? names_of_class(object->ce) : 0;
    }
    return instantiated;
}

/* The one static property is EventLoop::$driver. A worker sets it too, but not through the class's name. */
static bool has_used_statics(const vt_name *name)
{
    if (!name->class || !name->class->default_static_members_count || !vt_name_was_resolved(name)) {
        return false;
    }
    const zval *statics = CE_STATIC_MEMBERS(name->class);
    return statics && !Z_ISUNDEF_P(statics);
}

/* Whether the program has something of ours that would not work with another copy. */
static bool is_in_use(vt_library library)
{
    if (vt_library_is_foreign(library)) {
        return false;
    }
    for (const vt_name *name = vt_names; name < vt_names + vt_name_count; name++) {
        if (name->library == library && has_used_statics(name)) {
            return true;
        }
    }
    return states[library].is_declared ||
           (instantiated_names() & vt_names_of_library(library) & vt_names_of_kind(VT_FINAL_CLASS));
}

/* Base types that are the same in both stay ours, so that our own API accepts the program's cancellations. */
static void stand_aside(vt_library library, vt_library culprit, zend_string *reason, bool keep_base_types)
{
    vt_name_set kept = keep_base_types ? vt_names_of_kind(VT_BASE_TYPES) : inherited_names();
    given_up |= vt_names_hide(vt_names_of_library(library) & ~kept);
    if (!states[library].reason) {
        states[library].reason = zend_string_copy(reason);
        states[library].culprit = culprit;
    }
}

static void stand_aside_for(vt_library library, const vt_library_copy *copy, zend_string *reason)
{
    stand_aside(library, library, reason, copy->has_base_types);
    if (library == VT_REVOLT) {
        stand_aside(VT_AMP, library, reason, copy->has_base_types); /* Our Amp is built on our Revolt. */
    } else if (copy->is_amp_2 && !states[VT_REVOLT].is_present && !is_in_use(VT_REVOLT)) {
        stand_aside(VT_REVOLT, library, reason, false);
    }
}

bool vt_library_found(vt_library library, const vt_library_copy *copy, const char *path)
{
    if (!copy->is_foreign) {
        states[library].is_present |= copy->is_present;
        return true;
    }
    if (vt_library_is_foreign(library) && copy->has_base_types) {
        return true;
    }
    zend_string *reason = explain(library, copy, path);
    bool is_too_late = is_in_use(library) || (library == VT_REVOLT && is_in_use(VT_AMP));
    if (is_too_late) {
        throw_with_remedy("Cannot load a second copy of a library that the program already uses", library, reason);
    } else {
        if (!copy->is_amp_2 && !vt_library_is_foreign(library)) {
            log_reason(library, reason);
        }
        stand_aside_for(library, copy, reason);
    }
    zend_string_release(reason);
    return !is_too_late;
}

/* The names that preloaded code has declared. It is looked for again only when more has been preloaded. */
static vt_name_set preloaded_names(bool *has_amp_2)
{
    ZEND_TLS uint32_t declarations_seen;
    ZEND_TLS vt_name_set taken;
    ZEND_TLS bool saw_amp_2;
    uint32_t declarations = CG(function_table)->nNumOfElements + CG(class_table)->nNumOfElements;
    if (declarations != declarations_seen) {
        declarations_seen = declarations;
        saw_amp_2 = zend_hash_str_exists(CG(function_table), ZEND_STRL(VT_AMP_2_FUNCTION));
        for (const vt_name *name = vt_names; name < vt_names + vt_name_count; name++) {
            taken |= vt_name_is_taken(name) ? vt_name_bit(name) : 0;
        }
    }
    *has_amp_2 = saw_amp_2;
    return taken;
}

void vt_libraries_activate(void)
{
    bool has_amp_2;
    vt_name_set preloaded = preloaded_names(&has_amp_2);
    for (vt_library library = 0; library < VT_LIBRARY_COUNT; library++) {
        vt_library_copy copy = {.is_amp_2 = library == VT_AMP && has_amp_2};
        copy.has_base_types = !copy.is_amp_2;
        if (copy.is_amp_2 || (preloaded & vt_names_of_library(library))) {
            zend_string *reason = explain(library, &copy, "the preloaded one");
            stand_aside_for(library, &copy, reason);
            zend_string_release(reason);
        }
    }
}

void vt_libraries_after_request(void)
{
    vt_names_reveal(given_up);
    given_up = 0;
    for (vt_library library = 0; library < VT_LIBRARY_COUNT; library++) {
        if (states[library].reason) {
            zend_string_release(states[library].reason);
        }
        states[library] = (library_state){0};
    }
}

void vt_libraries_describe(void)
{
    for (vt_library library = 0; library < VT_LIBRARY_COUNT; library++) {
        const zend_string *reason = states[library].reason;
        zend_string *status = reason ? zend_strpprintf(0, "standing aside: %s", ZSTR_VAL(reason))
                                     : zend_strpprintf(0, "native, as %s", vt_packages[library].newest);
        php_info_print_table_row(2, vt_packages[library].name, ZSTR_VAL(status));
        zend_string_release(status);
    }
}
