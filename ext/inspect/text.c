#include "ext/inspect/text.h"

#include "loop/clock.h"

#include <signal.h>

static const char *const signal_names[NSIG] = {
    [SIGHUP] = "HUP",   [SIGINT] = "INT",   [SIGQUIT] = "QUIT", [SIGUSR1] = "USR1", [SIGUSR2] = "USR2",
    [SIGPIPE] = "PIPE", [SIGALRM] = "ALRM", [SIGTERM] = "TERM", [SIGCHLD] = "CHLD", [SIGCONT] = "CONT",
    [SIGTSTP] = "TSTP", [SIGTTIN] = "TTIN", [SIGTTOU] = "TTOU", [SIGURG] = "URG",   [SIGWINCH] = "WINCH",
};

static void append_printable(smart_str *text, const zend_string *string, const char *line_break)
{
    for (size_t i = 0; i < ZSTR_LEN(string); i++) {
        unsigned char byte = ZSTR_VAL(string)[i];
        if (byte == '\n') {
            smart_str_appends(text, line_break);
        } else if (byte < ' ' || byte == 0x7f) {
            smart_str_appendc(text, byte ? '?' : '@'); /* An anonymous class has a NUL in its name. */
        } else {
            smart_str_appendc(text, (char)byte);
        }
    }
}

void vt_append_name(smart_str *text, const zend_string *name)
{
    append_printable(text, name, "?");
}

void vt_append_site(smart_str *text, const char *prefix, vt_site site)
{
    if (site.file) {
        smart_str_appends(text, prefix);
        append_printable(text, site.file, "?");
        smart_str_appendc(text, ':');
        smart_str_append_unsigned(text, site.line);
    }
}

void vt_append_trace(smart_str *text, const zend_string *trace)
{
    if (ZSTR_LEN(trace)) {
        smart_str_appends(text, "\n    ");
        append_printable(text, trace, "\n    ");
    }
}

void vt_append_duration(smart_str *text, uint64_t time)
{
    if (time < 2 * VT_SECOND) {
        smart_str_append_unsigned(text, time / VT_MILLISECOND);
        smart_str_appends(text, " ms");
    } else {
        smart_str_append_printf(text, "%.1F s", (double)time / VT_SECOND);
    }
}

void vt_append_signal(smart_str *text, zend_long signal)
{
    if (signal_names[signal]) {
        smart_str_append_printf(text, "SIG%s", signal_names[signal]);
    } else {
        smart_str_append_long(text, signal);
    }
}

int vt_signal_named(const char *name)
{
    name += strncasecmp(name, "SIG", 3) == 0 ? 3 : 0;
    for (int signal = 1; signal < NSIG; signal++) {
        if (signal_names[signal] && strcasecmp(name, signal_names[signal]) == 0) {
            return signal;
        }
    }
    return 0;
}
