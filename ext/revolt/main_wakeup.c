#include "ext/revolt/main_wakeup.h"

#include "ext/engine/arguments.h"
#include "ext/engine/exception.h"
#include "ext/revolt/errors.h"

void vt_wake_main(vt_driver *driver, vt_wakeup_kind kind, zval *value)
{
    ZEND_ASSERT((kind == VT_WAKEUP_RESUME || Z_TYPE_P(value) == IS_OBJECT) && "The other kinds throw their value");
    zval dropped = *value;
    if (driver->main_wakeup != VT_WAKEUP_UNCAUGHT || kind == VT_WAKEUP_UNCAUGHT) {
        dropped = driver->wakeup_value;
        driver->main_wakeup = kind;
        ZVAL_COPY_VALUE(&driver->wakeup_value, value);
    }
    vt_clear_value(&dropped);
}

static void do_nothing(ZEND_ATTRIBUTE_UNUSED vt_job *job)
{
}

/* The originals' loop refers to the value that it passed to {main} until the loop next runs. A job does the same
 * here, so that the value's destructor runs at the same moment. */
static void hold_until_loop_continues(vt_driver *driver)
{
    static const vt_job_type release_job = {.run = do_nothing, .name = "Revolt\\EventLoop::run"};
    vt_job held = driver->wakeup_cause;
    driver->wakeup_cause = (vt_job){0};
    held.type = &release_job;
    if (!held.subject) {
        ZVAL_COPY(&held.value, &driver->wakeup_value);
    }
    vt_microtasks_add_first(&driver->microtasks, &held);
}

void vt_deliver_main_wakeup(vt_driver *driver, zval *result)
{
    ZEND_ASSERT(driver->main_wakeup && !driver->in_run && "{main} takes its wake-up once the runners have stopped");
    if (vt_may_have_destructor(&driver->wakeup_value)) {
        hold_until_loop_continues(driver);
    }
    zend_fiber_transfer transfer;
    vt_transfer_init(&transfer, &driver->wakeup_value, driver->main_wakeup != VT_WAKEUP_RESUME);
    driver->main_wakeup = VT_NO_WAKEUP;
    ZVAL_UNDEF(&driver->wakeup_value);
    vt_transfer_receive(&transfer, result);
}

/* Takes over ERROR and EXCEPTION, which JOB threw. */
static void wake_main_with_uncaught(vt_driver *driver, zend_object *error, zend_object *exception, const vt_job *job)
{
    vt_job overridden = driver->wakeup_cause;
    driver->wakeup_cause = (vt_job){.subject = exception};
    zval value;
    if (job->subject) {
        ZVAL_OBJ_COPY(&driver->wakeup_cause.value, job->subject);
    }
    if (job->type == &vt_resume_job) {
        ZVAL_COPY(&value, &job->value);
        zend_array *both = zend_new_pair(&driver->wakeup_cause.value, &value);
        ZVAL_ARR(&driver->wakeup_cause.value, both);
    }
    ZVAL_OBJ(&value, error);
    vt_wake_main(driver, VT_WAKEUP_UNCAUGHT, &value);
    vt_job_release(&overridden);
}

static void run_error_handler(vt_coroutine *coroutine)
{
    vt_runner *runner = (vt_runner *)coroutine;
    vt_call_job.run(&runner->job);
    zend_object *exception = vt_catch();
    if (exception) {
        wake_main_with_uncaught(runner->driver, vt_uncaught_in_handler(runner->job.subject, exception), exception,
                                &runner->job);
    }
    vt_job_release(&runner->job);
}

zend_never_inline void vt_report_exception(vt_runner *runner)
{
    zend_object *exception = vt_catch();
    if (!exception) {
        return;
    }
    vt_driver *driver = runner->driver;
    vt_runner *handler = driver->error_handler ? vt_runner_new(driver, run_error_handler) : NULL;
    if (!handler) {
        zend_clear_exception();
        wake_main_with_uncaught(driver, vt_uncaught_in_job(&runner->job, exception), exception, &runner->job);
        return;
    }
    handler->job = (vt_job){.type = &vt_call_job, .subject = vt_retain(driver->error_handler)};
    ZVAL_OBJ(&handler->job.value, exception);
    Z_EXTRA(handler->job.value) = VT_ARGUMENTS_INLINE;
    zend_fiber_transfer transfer;
    vt_transfer_init(&transfer, NULL, false);
    vt_fiber_resume(&handler->coroutine.fiber, &transfer);
    vt_transfer_receive(&transfer, NULL);
    vt_release_object(&handler->coroutine.fiber.std);
}
