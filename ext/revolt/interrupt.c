#include "ext/revolt/interrupt.h"

#include "ext/engine/exception.h"
#include "ext/revolt/errors.h"

void vt_driver_interrupt(vt_driver *driver, vt_interrupt_kind kind, zval *value)
{
    zval dropped = *value;
    if (driver->interrupt != VT_INTERRUPT_UNCAUGHT || kind == VT_INTERRUPT_UNCAUGHT) {
        dropped = driver->interrupt_value;
        driver->interrupt = kind;
        ZVAL_COPY_VALUE(&driver->interrupt_value, value);
    }
    vt_clear_value(&dropped);
}

static void do_nothing(ZEND_ATTRIBUTE_UNUSED vt_job *job)
{
}

/* The originals' loop holds what it passed to {main} until it goes on, and destructors can tell. */
static void hold_until_loop_continues(vt_driver *driver)
{
    static const vt_job_type release_job = {.run = do_nothing, .name = "Revolt\\EventLoop::run"};
    vt_job held = driver->interrupt_cause;
    driver->interrupt_cause = (vt_job){0};
    held.type = &release_job;
    if (!held.subject) {
        ZVAL_COPY(&held.value, &driver->interrupt_value);
    }
    vt_microtasks_add_first(&driver->microtasks, &held);
}

void vt_driver_deliver_interrupt(vt_driver *driver, zval *result)
{
    if (vt_may_have_destructor(&driver->interrupt_value)) {
        hold_until_loop_continues(driver);
    }
    zend_fiber_transfer transfer;
    vt_transfer_init(&transfer, &driver->interrupt_value, driver->interrupt != VT_INTERRUPT_RESUME);
    driver->interrupt = VT_NO_INTERRUPT;
    ZVAL_UNDEF(&driver->interrupt_value);
    vt_transfer_receive(&transfer, result);
}

/* Takes over ERROR and EXCEPTION, which JOB threw. */
static void interrupt_uncaught(vt_driver *driver, zend_object *error, zend_object *exception, const vt_job *job)
{
    vt_job overridden = driver->interrupt_cause;
    driver->interrupt_cause = (vt_job){.subject = exception};
    zval value;
    if (job->subject) {
        ZVAL_OBJ_COPY(&driver->interrupt_cause.value, job->subject);
    }
    if (job->type == &vt_resume_job) {
        ZVAL_COPY(&value, &job->value);
        zend_array *both = zend_new_pair(&driver->interrupt_cause.value, &value);
        ZVAL_ARR(&driver->interrupt_cause.value, both);
    }
    ZVAL_OBJ(&value, error);
    vt_driver_interrupt(driver, VT_INTERRUPT_UNCAUGHT, &value);
    vt_job_release(&overridden);
}

static void run_error_handler(vt_coroutine *coroutine)
{
    vt_runner *runner = (vt_runner *)coroutine;
    vt_call_job.run(&runner->job);
    zend_object *exception = vt_catch();
    if (exception) {
        interrupt_uncaught(runner->driver, vt_uncaught_in_handler(runner->job.subject, exception), exception,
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
    vt_runner *helper = driver->error_handler ? vt_runner_new(driver, run_error_handler) : NULL;
    if (!helper) {
        zend_clear_exception();
        interrupt_uncaught(driver, vt_uncaught_in_job(&runner->job, exception), exception, &runner->job);
        return;
    }
    helper->job = (vt_job){&vt_call_job, vt_retain(driver->error_handler), {{0}, {0}, {0}}};
    ZVAL_OBJ(&helper->job.value, exception);
    zend_fiber_transfer transfer;
    vt_transfer_init(&transfer, NULL, false);
    vt_fiber_resume(&helper->coroutine.fiber, &transfer);
    vt_transfer_receive(&transfer, NULL);
    vt_release_object(&helper->coroutine.fiber.std);
}
