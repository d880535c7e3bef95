/* The driver object's life. */
#include "ext/revolt/driver.h"

#include "ext/revolt/raw_watch.h"
#include "ext/revolt/revolt.h"
#include "ext/revolt/scheduler.h"
#include "ext/revolt/suspension.h"
#include "ext/revolt/watchers.h"

#include "ext/revolt/driver_arginfo.h"

zend_class_entry *vt_driver_class;
zend_object_handlers vt_driver_handlers;

ZEND_TLS vt_list drivers;

vt_list *vt_drivers(void)
{
    if (!drivers.next) {
        vt_list_init(&drivers);
    }
    return &drivers;
}

static zend_object *create(zend_class_entry *class)
{
    vt_driver *driver = vt_object_new(sizeof(vt_driver), class, &vt_driver_handlers);
    memset(&driver->std + 1, 0, sizeof(vt_driver) - sizeof(zend_object));
    vt_list_init(&driver->idle_runners);
    vt_list_init(&driver->deferred);
    vt_list_init(&driver->enabling);
    vt_list_init(&driver->changed_streams);
    vt_list_init(&driver->checking_streams);
    vt_list_init(&driver->raw_watches);
    vt_list_init(&driver->signal_watchers);
    vt_list_init(&driver->suspensions);
    zend_hash_init(&driver->streams, 0, NULL, NULL, false);
    vt_list_append(vt_drivers(), &driver->node);
    return &driver->std;
}

zend_object *vt_driver_new(void)
{
    return create(vt_driver_class);
}

/* Idle runners and {main}'s spare suspension both refer back to the driver. */
static void release_spares(vt_driver *driver)
{
    vt_release_idle_runners(driver, 0);
    vt_suspension_unpin(driver->main_suspension);
}

static void free_driver(zend_object *object)
{
    vt_driver *driver = (vt_driver *)object;
    vt_list_remove(&driver->node);
    release_spares(driver);
    vt_suspensions_orphan(driver);
    vt_watchers_free(driver);
    vt_streams_free(driver);
    vt_raw_watches_free(driver);
    vt_signals_free(driver);
    vt_microtasks_free(&driver->microtasks);
    vt_held_free(&driver->held);
    vt_clear_value(&driver->wakeup_value);
    vt_job_release(&driver->wakeup_cause);
    vt_clear_object(&driver->error_handler);
    vt_reactor_free(&driver->reactor);
    vt_timers_free(&driver->timers);
    zend_object_std_dtor(object);
}

static HashTable *get_gc(zend_object *object, zval **table, int *count)
{
    vt_driver *driver = (vt_driver *)object;
    zend_get_gc_buffer *buffer = zend_get_gc_buffer_create();
    /* Nothing that the current driver holds is garbage, so the collector is spared walking the whole application. */
    if (driver == vt_peek_native_driver()) {
        return vt_report_done(buffer, table, count);
    }
    for (vt_job *job = driver->microtasks.first; job != driver->microtasks.end; job++) {
        vt_job_report(job, buffer);
    }
    for (vt_id_entry *entry = NULL; (entry = vt_ids_next(&driver->watchers, entry));) {
        vt_report_object(buffer, ((vt_watcher *)entry)->subject);
    }
    VT_LIST_FOREACH (node, &driver->raw_watches) {
        vt_report_object(buffer, VT_CONTAINER(node, vt_raw_watch, node)->subject);
    }
    VT_LIST_FOREACH (node, &driver->idle_runners) {
        vt_report_object(buffer, &VT_CONTAINER(node, vt_runner, idle_node)->coroutine.fiber.std);
    }
    if (driver->main_suspension && driver->main_suspension->pinned) {
        vt_report_object(buffer, &driver->main_suspension->std);
    }
    zend_get_gc_buffer_add_zval(buffer, &driver->wakeup_value);
    for (uint32_t i = 0; i < driver->held.count; i++) {
        zend_get_gc_buffer_add_zval(buffer, &driver->held.values[i]);
    }
    vt_job_report(&driver->wakeup_cause, buffer);
    vt_report_object(buffer, driver->error_handler);
    return vt_report_done(buffer, table, count);
}

void vt_drivers_deactivate(void)
{
    for (vt_list *node; (node = vt_list_shift(vt_drivers()));) {
        vt_driver *driver = VT_CONTAINER(node, vt_driver, node);
        GC_ADDREF(&driver->std);
        release_spares(driver);
        vt_release_object(&driver->std);
    }
}

void vt_driver_startup(void)
{
    vt_driver_class = register_class_Voltaic_NativeDriver(vt_driver_interface);
    vt_class_init(vt_driver_class, &vt_driver_handlers, create, free_driver, get_gc);
}
