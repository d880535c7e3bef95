#include "ext/offload/commands.h"

#include "ext/engine/hooks.h"

#include <ext/standard/proc_open.h>
#include <glob.h>
#include <signal.h>
#include <sys/wait.h>

typedef struct process_list {
    pid_t *ids;
    size_t count;
} process_list;

static zif_handler proc_open_handler;

/* Stopped, it can neither start another process nor end and leave its children to init. */
static void stop_and_add(process_list *list, pid_t process)
{
    pid_t *ids = process > 0 ? realloc(list->ids, (list->count + 1) * sizeof(*ids)) : NULL;
    if (ids) {
        kill(process, SIGSTOP);
        ids[list->count++] = process;
        list->ids = ids;
    }
}

/* THREAD is a thread's id, or "*". */
static void add_children(process_list *list, pid_t process, const char *thread)
{
    char pattern[64], word[16];
    snprintf(pattern, sizeof(pattern), "/proc/%d/task/%s/children", (int)process, thread);
    glob_t paths;
    if (glob(pattern, GLOB_NOSORT, NULL, &paths) != 0) {
        return;
    }
    for (size_t i = 0; i < paths.gl_pathc; i++) {
        FILE *file = fopen(paths.gl_pathv[i], "re");
        while (file && fscanf(file, "%15s", word) == 1) {
            stop_and_add(list, (pid_t)strtol(word, NULL, 10));
        }
        if (file) {
            (void)fclose(file);
        }
    }
    globfree(&paths);
}

/* Frees the list. */
static void kill_with_descendants(process_list *list)
{
    for (size_t i = 0; i < list->count; i++) {
        add_children(list, list->ids[i], "*");
    }
    for (size_t i = list->count; i-- > 0;) {
        kill(list->ids[i], SIGKILL);
    }
    free(list->ids);
}

void vt_commands_kill_of_worker(const vt_worker *worker)
{
    if (!worker->process) {
        return;
    }
    if (worker->process == worker->thread) {
        kill(worker->process, SIGSTOP); /* Or its task would go on as if the command had ended by itself. */
    }
    char thread[16];
    snprintf(thread, sizeof(thread), "%d", (int)worker->thread);
    process_list list = {0};
    add_children(&list, worker->process, thread);
    kill_with_descendants(&list);
}

static bool is_running_child(pid_t process)
{
    siginfo_t status = {0};
    return waitid(P_PID, (id_t)process, &status, WEXITED | WNOHANG | WNOWAIT) == 0 && status.si_pid == 0;
}

bool vt_commands_kill_of_task(const vt_running_task *running)
{
    bool killed = false;
    zend_ulong id;
    if (!running->commands) {
        return false;
    }
    ZEND_HASH_FOREACH_NUM_KEY(running->commands, id)
        if (is_running_child((pid_t)id)) {
            process_list list = {0};
            stop_and_add(&list, (pid_t)id);
            kill_with_descendants(&list);
            waitpid((pid_t)id, NULL, 0);
            killed = true;
        }
    ZEND_HASH_FOREACH_END();
    return killed;
}

static ZEND_NAMED_FUNCTION(note_proc_open)
{
    proc_open_handler(INTERNAL_FUNCTION_PARAM_PASSTHRU);
    vt_running_task *running = vt_running_task_current();
    if (running && Z_TYPE_P(return_value) == IS_RESOURCE) {
        const php_process_handle *process = Z_RES_VAL_P(return_value);
        running->commands = running->commands ? running->commands : zend_new_array(0);
        zend_hash_index_add_empty_element(running->commands, (zend_ulong)process->child);
    }
}

void vt_commands_startup(void)
{
    proc_open_handler = vt_function_hook(CG(function_table), "proc_open", note_proc_open);
}
