#include "ext/yield/redirect.h"

#include "ext/yield/extensions.h"
#include "ext/yield/imports.h"
#include "ext/yield/libc.h"

#include <SAPI.h>
#include <dlfcn.h>

/* Who gets which stand-ins. Client libraries use non-blocking sockets, so they wait in poll() alone. */
enum {
    POLLS = 1,
    LOOKUPS = 2,
    THE_REST = 4,
    WAITS = POLLS | LOOKUPS | THE_REST,
    SIGNALS = 8,
};

typedef struct {
    const char *name;
    void *stand_in;
    size_t real_offset; /* In vt_libc, or SIZE_MAX for one that its stand-in does not call. */
    unsigned group;
} import;

typedef struct {
    const char *module;  /* The extension whose calls wait there. */
    const char *library; /* The start of a file's name, or NULL for the extension's own code. */
    unsigned groups;
} importer;

vt_libc_functions vt_libc;

/* What a build with _FORTIFY_SOURCE calls instead. */

static int poll_checked(struct pollfd *fds, nfds_t count, int timeout, size_t room)
{
    if (room / sizeof(*fds) < count) {
        abort();
    }
    return vt_libc_poll(fds, count, timeout);
}

static size_t checked(size_t size, size_t room)
{
    if (size > room) {
        abort();
    }
    return size;
}

static ssize_t read_checked(int fd, void *buffer, size_t size, size_t room)
{
    return vt_libc_read(fd, buffer, checked(size, room));
}

static ssize_t recv_checked(int fd, void *buffer, size_t size, size_t room, int flags)
{
    return vt_libc_recv(fd, buffer, checked(size, room), flags);
}

static ssize_t recvfrom_checked(int fd, void *buffer, size_t size, size_t room, int flags, struct sockaddr *from,
                                socklen_t *from_size)
{
    return vt_libc_recvfrom(fd, buffer, checked(size, room), flags, from, from_size);
}

// clang-format off
#define IMPORT(name, group) {#name, vt_libc_##name, offsetof(vt_libc_functions, name), group}

static const import imports[] = {
    IMPORT(poll, POLLS),
    IMPORT(select, POLLS),
    IMPORT(getaddrinfo, LOOKUPS),
    IMPORT(gethostbyname_r, THE_REST),
    IMPORT(getnameinfo, THE_REST),
    IMPORT(sleep, THE_REST),
    IMPORT(usleep, THE_REST),
    IMPORT(nanosleep, THE_REST),
    IMPORT(connect, THE_REST),
    IMPORT(accept, THE_REST),
    IMPORT(accept4, THE_REST),
    IMPORT(recv, THE_REST),
    IMPORT(recvfrom, THE_REST),
    IMPORT(recvmsg, THE_REST),
    IMPORT(send, THE_REST),
    IMPORT(sendto, THE_REST),
    IMPORT(read, THE_REST),
    IMPORT(write, THE_REST),
    IMPORT(waitpid, THE_REST),
    IMPORT(wait4, THE_REST),
    IMPORT(popen, THE_REST),
    IMPORT(pclose, THE_REST),
    IMPORT(flock, THE_REST),
    IMPORT(sigaction, SIGNALS),
    {"wait", vt_libc_wait, SIZE_MAX, THE_REST},
    {"wait3", vt_libc_wait3, SIZE_MAX, THE_REST},
    {"__poll_chk", poll_checked, SIZE_MAX, POLLS},
    {"__read_chk", read_checked, SIZE_MAX, THE_REST},
    {"__recv_chk", recv_checked, SIZE_MAX, THE_REST},
    {"__recvfrom_chk", recvfrom_checked, SIZE_MAX, THE_REST},
};
// clang-format on

#define IMPORT_COUNT (sizeof(imports) / sizeof(*imports))

/* libcurl looks names up on threads of its own, or else under an alarm that must not fire in another coroutine. */
static const importer importers[] = {
    {"standard", NULL, WAITS},
    {"openssl", NULL, WAITS},
    {"sockets", NULL, WAITS},
    {"pcntl", NULL, WAITS},
    {"redis", NULL, WAITS},
    {"pgsql", NULL, WAITS},
    {"pdo_pgsql", NULL, WAITS},
    {"pgsql", "libpq", POLLS | LOOKUPS},
    {"pdo_pgsql", "libpq", POLLS | LOOKUPS},
    {"curl", "libcurl", POLLS | SIGNALS},
    {"memcached", "libmemcached", POLLS | LOOKUPS},
};

#define IMPORTER_COUNT (sizeof(importers) / sizeof(*importers))

static void *originals[IMPORT_COUNT];
static bool is_installed;
static size_t (*next_write_output)(const char *text, size_t length);

static const import *find(const char *symbol, unsigned groups)
{
    for (const import *candidate = imports; candidate < imports + IMPORT_COUNT; candidate++) {
        if (candidate->name[0] == symbol[0] && (candidate->group & groups) && strcmp(candidate->name, symbol) == 0) {
            return originals[candidate - imports] || !is_installed ? candidate : NULL;
        }
    }
    return NULL;
}

static void *choose_stand_in(const char *symbol, ZEND_ATTRIBUTE_UNUSED void *current, const void *context)
{
    const import *found = find(symbol, ((const importer *)context)->groups);
    return found ? found->stand_in : NULL;
}

static void *choose_original(const char *symbol, void *current, ZEND_ATTRIBUTE_UNUSED const void *context)
{
    const import *found = find(symbol, WAITS | SIGNALS);
    return found && current == found->stand_in ? originals[found - imports] : NULL;
}

/* Leaves each slot as it is, and counts those of poll() that are ours or could be. */
static void *choose_nothing(const char *symbol, void *current, ZEND_ATTRIBUTE_UNUSED const void *context)
{
    const import *found = find(symbol, POLLS);
    return found && (!is_installed || current == found->stand_in) ? current : NULL;
}

static size_t rewrite(const importer *place, vt_import_chooser choose)
{
    const zend_module_entry *module = vt_module_find(place->module);
    if (!module) {
        return 0;
    }
    vt_object_filter filter = {.address = place->library ? NULL : module->name, .prefix = place->library};
    return vt_imports_rewrite(filter, choose, place);
}

static size_t write_output(const char *text, size_t length)
{
    vt_must_block++;
    size_t written = next_write_output(text, length);
    vt_must_block--;
    return written;
}

/* Our own imports may bypass a preloaded library, since PHP loads extensions with RTLD_DEEPBIND. */
static void *find_original(void *program, const char *name)
{
    void *original = dlsym(program, name);
    Dl_info own, php;
    /* A program that is not position-independent may answer with its own stub, which leads back to its slot. */
    bool is_stub = dladdr(original, &own) && dladdr(&module_registry, &php) && own.dli_fbase == php.dli_fbase;
    return is_stub ? dlsym(RTLD_NEXT, name) : original;
}

void vt_redirect_install(void)
{
    void *program = dlopen(NULL, RTLD_LAZY);
    for (size_t i = 0; i < IMPORT_COUNT; i++) {
        originals[i] = find_original(program, imports[i].name);
        if (imports[i].real_offset != SIZE_MAX) {
            memcpy((char *)&vt_libc + imports[i].real_offset, &originals[i], sizeof(void *));
        }
    }
    dlclose(program);
    is_installed = true;
    next_write_output = sapi_module.ub_write;
    sapi_module.ub_write = write_output;
    for (size_t i = 0; i < IMPORTER_COUNT; i++) {
        rewrite(&importers[i], choose_stand_in);
    }
}

void vt_redirect_remove(void)
{
    if (!is_installed) {
        return;
    }
    /* Some extensions may be gone already, so this asks the loader and not PHP. */
    vt_imports_rewrite((vt_object_filter){.prefix = ""}, choose_original, NULL);
    if (sapi_module.ub_write == write_output) {
        sapi_module.ub_write = next_write_output;
    }
    is_installed = false;
}

bool vt_redirect_covers(const char *module)
{
    const importer *place = &importers[0]; /* Those that name no library wait in PHP's streams. */
    for (size_t i = 0; i < IMPORTER_COUNT; i++) {
        if (importers[i].library && strcmp(importers[i].module, module) == 0) {
            place = &importers[i];
        }
    }
    return rewrite(place, choose_nothing) > 0;
}
