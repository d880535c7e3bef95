/* Jobs as closures, for drivers and cancellations that are written in PHP. */
#include "ext/revolt/callback.h"

#include "ext/revolt/loop.h"
#include "ext/revolt/revolt.h"

#include "ext/revolt/callback_arginfo.h"

typedef struct {
    zend_object std;
    vt_job job;
    enum {
        REPEATABLE,
        ONCE,
        SPENT,
    } use;
} callback;

static zend_class_entry *callback_class;
static zend_object_handlers handlers;
static zend_function *run_method;

static zend_object *create(zend_class_entry *class)
{
    callback *self = vt_object_new(sizeof(callback), class, &handlers);
    self->job = (vt_job){0};
    self->use = SPENT;
    return &self->std;
}

static void free_callback(zend_object *object)
{
    zend_object_std_dtor(object);
    vt_job_release(&((callback *)object)->job);
}

static HashTable *get_gc(zend_object *object, zval **table, int *count)
{
    zend_get_gc_buffer *buffer = zend_get_gc_buffer_create();
    vt_job_report(&((callback *)object)->job, buffer);
    return vt_report_done(buffer, table, count);
}

static void make_closure(zval *closure, const vt_job *job, bool once)
{
    callback *self = (callback *)create(callback_class);
    self->job = *job;
    self->use = once ? ONCE : REPEATABLE;
    zval object;
    ZVAL_OBJ(&object, &self->std);
    zend_create_fake_closure(closure, run_method, callback_class, callback_class, &object);
    ZEND_ASSERT(GC_REFCOUNT(&self->std) == 2 && "The closure has taken its own reference");
    GC_DELREF(&self->std);
}

void vt_job_closure(zval *closure, const vt_job_type *type, zend_object *subject)
{
    make_closure(closure, &(vt_job){.type = type, .subject = vt_retain(subject)}, false);
}

void vt_job_closure_once(zval *closure, const vt_job *job)
{
    make_closure(closure, job, true);
}

ZEND_METHOD(Voltaic_Internal_Callback, run)
{
    zval *arguments;
    uint32_t count;
    ZEND_PARSE_PARAMETERS_START(0, -1)
        Z_PARAM_VARIADIC('*', arguments, count)
    ZEND_PARSE_PARAMETERS_END();
    callback *self = VT_THIS;
    if (self->use == ONCE) {
        self->use = SPENT;
        self->job.type->run(&self->job);
    } else if (self->use == REPEATABLE) {
        vt_job job = {.type = self->job.type, .subject = vt_retain(self->job.subject)};
        if (count) {
            ZVAL_COPY(&job.value, &arguments[count - 1]);
        }
        job.type->run(&job);
        vt_job_release(&job);
    }
}

void vt_callback_startup(void)
{
    callback_class = register_class_Voltaic_Internal_Callback();
    vt_class_init(callback_class, &handlers, create, free_callback, get_gc);
    vt_forbid_construction(&handlers);
    run_method = zend_hash_str_find_ptr(&callback_class->function_table, ZEND_STRL("run"));
    run_method->common.fn_flags |= ZEND_ACC_STRICT_TYPES; /* Jobs call users' closures strictly, on any driver. */
}
