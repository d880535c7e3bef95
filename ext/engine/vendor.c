/* Files are read through PHP's streams, since vendor/ may be in a phar. */
#include "ext/engine/vendor.h"

#include "ext/engine/declarations.h"
#include "ext/engine/jit_guard.h"

#include <ext/standard/php_versioning.h>

#define AUTOLOADER "/composer/autoload_real.php"
#define MAX_DEPTH 4 /* Of directories in a package. */
#define REMEMBERED_VENDORS 8

typedef struct vendor_review {
    zend_ulong path_hash;
    zend_stat_t installed; /* Of the list of packages, which Composer rewrites at each change. */
    vt_library_copy copies[VT_LIBRARY_COUNT];
} vendor_review;

typedef struct package_scan {
    vt_library library;
    vt_library_copy *copy;
    bool is_other_major; /* Then it only remains to see that its namespace has not been renamed, as phars do. */
} package_scan;

bool vt_is_composer_autoloader(const zend_string *path)
{
    size_t length = strlen(AUTOLOADER);
    return ZSTR_LEN(path) > length && memcmp(ZSTR_VAL(path) + ZSTR_LEN(path) - length, AUTOLOADER, length) == 0;
}

static zend_string *join(const zend_string *directory, const char *name)
{
    return zend_string_concat3(ZSTR_VAL(directory), ZSTR_LEN(directory), ZEND_STRL("/"), name, strlen(name));
}

static bool stat_quietly(const zend_string *path, php_stream_statbuf *status)
{
    return php_stream_stat_path_ex(ZSTR_VAL(path), PHP_STREAM_URL_STAT_QUIET, status, NULL) == 0;
}

/* Empty if it cannot be read. */
static zend_string *read_file(const zend_string *path)
{
    php_stream *stream = php_stream_open_wrapper(ZSTR_VAL(path), "rb", 0, NULL);
    if (!stream) {
        return ZSTR_EMPTY_ALLOC();
    }
    zend_string *contents = php_stream_copy_to_mem(stream, PHP_STREAM_COPY_ALL, false);
    php_stream_close(stream);
    return contents ? contents : ZSTR_EMPTY_ALLOC();
}

static void compare(const vt_declaration *declaration, void *data)
{
    package_scan *scan = data;
    if (declaration->library != scan->library) {
        return;
    }
    if (scan->is_other_major) {
        scan->copy->is_present = scan->copy->is_foreign = true;
    } else {
        vt_declaration_compare(declaration, scan->copy);
    }
}

static void scan_file(zend_string *path, package_scan *scan)
{
    zend_string *source = read_file(path);
    zend_arena *arena;
    zend_ast *tree = EG(exception) ? NULL : zend_compile_string_to_ast(source, &arena, path);
    if (tree) {
        vt_each_declaration(tree, compare, scan);
        zend_ast_destroy(tree);
        zend_arena_destroy(arena);
    } else if (EG(exception) && instanceof_function(EG(exception)->ce, zend_ce_compile_error)) {
        zend_clear_exception(); /* The program could not load this file either. */
    }
    zend_string_release(source);
}

/* NOLINTNEXTLINE(misc-no-recursion): at most MAX_DEPTH deep. */
static void scan_directory(const zend_string *directory, int depth, package_scan *scan)
{
    php_stream *stream = depth < MAX_DEPTH ? php_stream_opendir(ZSTR_VAL(directory), 0, NULL) : NULL;
    if (!stream) {
        return;
    }
    php_stream_dirent entry;
    while (!EG(exception) && !(scan->is_other_major && scan->copy->is_present) && php_stream_readdir(stream, &entry)) {
        const char *extension = strrchr(entry.d_name, '.');
        zend_string *path = join(directory, entry.d_name);
        if (extension && strcmp(extension, ".php") == 0) {
            scan_file(path, scan);
        } else if (!extension && strcmp(entry.d_name, "Driver") != 0) { /* Revolt's drivers run on top of ours. */
            scan_directory(path, depth + 1, scan);
        }
        zend_string_release(path);
    }
    php_stream_closedir(stream);
}

/* From 'NAME' => array('pretty_version' => 'v1.2.3', ...). A package that another replaces has no version. */
static void find_version(const zend_string *installed, const char *package, char *version, size_t size)
{
    static const char label[] = "'pretty_version' => '";
    char key[64];
    snprintf(key, sizeof(key), "'%s' =>", package);
    const char *entry = strstr(ZSTR_VAL(installed), key);
    const char *field = entry ? strstr(entry, label) : NULL;
    if (field && !memchr(entry, ')', field - entry)) {
        field += strlen(label);
        field += *field == 'v';
        snprintf(version, size, "%.*s", (int)strcspn(field, "'"), field);
    }
}

/* A release that we know is taken at its word. Any other is compared with us, name by name. */
static void review_package(const zend_string *vendor, const zend_string *installed, vt_library library,
                           vt_library_copy *copy)
{
    const vt_package *package = &vt_packages[library];
    const char *version = copy->version;
    find_version(installed, package->name, copy->version, sizeof(copy->version));
    bool is_numbered = isdigit((unsigned char)*version);
    bool is_release = is_numbered && !strstr(version, "dev");
    bool is_older = is_release && php_version_compare(version, package->oldest) < 0;
    if (is_release && !is_older && php_version_compare(version, package->newest) <= 0) {
        copy->is_present = true;
        return;
    }

    long major = strtol(version, NULL, 10), our_major = strtol(package->newest, NULL, 10);
    package_scan scan = {library, copy, .is_other_major = is_older || (is_numbered && major != our_major)};
    copy->has_base_types = !scan.is_other_major;
    copy->is_amp_2 = library == VT_AMP && is_numbered && major < our_major;
    static const char *const sources[] = {"src", "lib"};
    for (size_t i = 0; i < sizeof(sources) / sizeof(sources[0]); i++) {
        zend_string *directory = zend_strpprintf(0, "%s/%s/%s", ZSTR_VAL(vendor), package->name, sources[i]);
        scan_directory(directory, 0, &scan);
        zend_string_release(directory);
    }
    copy->has_base_types &= !copy->is_amp_2;
}

static bool is_same_file(const zend_stat_t *a, const zend_stat_t *b)
{
    return a->st_ino == b->st_ino && a->st_size == b->st_size && a->st_mtim.tv_sec == b->st_mtim.tv_sec &&
           a->st_mtim.tv_nsec == b->st_mtim.tv_nsec;
}

/* After the first request that a process serves, this costs one stat(). */
static vendor_review review_vendor(zend_string *vendor)
{
    ZEND_TLS vendor_review remembered[REMEMBERED_VENDORS];
    ZEND_TLS size_t count;
    zend_string *path = join(vendor, "composer/installed.php");
    php_stream_statbuf status;
    bool has_list = stat_quietly(path, &status); /* Composer 1 writes none. */
    vendor_review review = {.path_hash = zend_string_hash_val(vendor), .installed = status.sb};
    for (size_t i = 0; has_list && i < REMEMBERED_VENDORS; i++) {
        if (remembered[i].path_hash == review.path_hash && is_same_file(&remembered[i].installed, &status.sb)) {
            zend_string_release(path);
            return remembered[i];
        }
    }
    zend_string *installed = has_list ? read_file(path) : ZSTR_EMPTY_ALLOC();
    for (vt_library library = 0; library < VT_LIBRARY_COUNT && !EG(exception); library++) {
        review_package(vendor, installed, library, &review.copies[library]);
    }
    if (has_list && !EG(exception)) {
        remembered[count++ % REMEMBERED_VENDORS] = review;
    }
    zend_string_release(installed);
    zend_string_release(path);
    return review;
}

bool vt_vendor_review(const zend_string *autoloader)
{
    zend_string *vendor = zend_string_init(ZSTR_VAL(autoloader), ZSTR_LEN(autoloader) - strlen(AUTOLOADER), false);
    vendor_review review = review_vendor(vendor);
    for (vt_library library = 0; library < VT_LIBRARY_COUNT && !EG(exception); library++) {
        zend_string *path = join(vendor, vt_packages[library].name);
        vt_jit_guard_note(path, !review.copies[library].is_foreign && !review.copies[VT_REVOLT].is_foreign);
        vt_library_found(library, &review.copies[library], ZSTR_VAL(path));
        zend_string_release(path);
    }
    zend_string_release(vendor);
    return !EG(exception);
}
