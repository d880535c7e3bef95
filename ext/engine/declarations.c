/* Names in a syntax tree are not yet resolved against the file's imports, so types are compared by their last part. */
#include "ext/engine/declarations.h"

typedef struct visitor {
    void (*visit)(const vt_declaration *, void *);
    void *data;
    const zend_string *namespace;
} visitor;

static void visit_statement(const visitor *visitor, zend_ast **statement)
{
    if (!*statement || ((*statement)->kind != ZEND_AST_FUNC_DECL && (*statement)->kind != ZEND_AST_CLASS) ||
        !visitor->namespace) {
        return;
    }
    const zend_string *name = ((zend_ast_decl *)*statement)->name;
    vt_declaration declaration = {.statement = statement};
    declaration.name = zend_string_concat3(ZSTR_VAL(visitor->namespace), ZSTR_LEN(visitor->namespace), ZEND_STRL("\\"),
                                           ZSTR_VAL(name), ZSTR_LEN(name));
    declaration.key = zend_string_tolower(declaration.name);
    declaration.library = vt_library_of(declaration.key);
    if (declaration.library != VT_LIBRARY_COUNT) {
        declaration.ours = vt_name_find(declaration.key, (*statement)->kind == ZEND_AST_FUNC_DECL);
        visitor->visit(&declaration, visitor->data);
    }
    zend_string_release(declaration.key);
    zend_string_release(declaration.name);
}

void vt_each_declaration(zend_ast *file, void (*visit)(const vt_declaration *, void *), void *data)
{
    visitor visitor = {visit, data, NULL};
    zend_ast_list *statements = zend_ast_get_list(file);
    for (uint32_t i = 0; i < statements->children; i++) {
        zend_ast *statement = statements->child[i];
        if (!statement || statement->kind != ZEND_AST_NAMESPACE) {
            visit_statement(&visitor, &statements->child[i]);
            continue;
        }
        visitor.namespace = statement->child[0] ? zend_ast_get_str(statement->child[0]) : NULL;
        zend_ast_list *block = statement->child[1] ? zend_ast_get_list(statement->child[1]) : NULL;
        for (uint32_t j = 0; block && j < block->children; j++) {
            visit_statement(&visitor, &block->child[j]);
        }
    }
}

bool vt_declaration_is_amp_2(const vt_declaration *declaration)
{
    return (*declaration->statement)->kind == ZEND_AST_FUNC_DECL &&
           zend_string_equals_literal(declaration->key, VT_AMP_2_FUNCTION);
}

static const char *last_part(const zend_string *name)
{
    const char *separator = strrchr(ZSTR_VAL(name), '\\');
    return separator ? separator + 1 : ZSTR_VAL(name);
}

static bool is_named(const zend_class_entry *class, zend_ast *name)
{
    return strcasecmp(last_part(class->name), last_part(zend_ast_get_str(name))) == 0;
}

static bool type_mentions(zend_type type, const char *name)
{
    zend_string *text = zend_type_to_string(type);
    bool found = false;
    for (const char *part = ZSTR_VAL(text); *part && !found;) {
        size_t length = strcspn(part, "?|\\");
        found = length == strlen(name) && strncasecmp(part, name, length) == 0;
        part += length + (part[length] != '\0');
    }
    zend_string_release(text);
    return found;
}

static bool accepts_simple_type(zend_type ours, zend_ast *theirs)
{
    if (theirs->kind == ZEND_AST_TYPE) {
        return ZEND_TYPE_CONTAINS_CODE(ours, theirs->attr & ~ZEND_TYPE_NULLABLE);
    }
    if (theirs->kind != ZEND_AST_ZVAL) {
        return false;
    }
    const char *name = last_part(zend_ast_get_str(theirs));
    if (strcasecmp(name, "null") == 0) {
        return ZEND_TYPE_ALLOW_NULL(ours);
    }
    return type_mentions(ours, name) || (strcasecmp(name, "iterable") == 0 && type_mentions(ours, "Traversable"));
}

static bool accepts(zend_type ours, zend_ast *theirs)
{
    if (!ZEND_TYPE_IS_SET(ours) || ZEND_TYPE_PURE_MASK(ours) == MAY_BE_ANY) {
        return true;
    }
    if (!theirs || ((theirs->attr & ZEND_TYPE_NULLABLE) && !ZEND_TYPE_ALLOW_NULL(ours))) {
        return false;
    }
    if (theirs->kind != ZEND_AST_TYPE_UNION) {
        return accepts_simple_type(ours, theirs);
    }
    const zend_ast_list *members = zend_ast_get_list(theirs);
    for (uint32_t i = 0; i < members->children; i++) {
        if (!accepts_simple_type(ours, members->child[i])) {
            return false;
        }
    }
    return true;
}

/* Whether every call that is valid for THEIRS is valid for OURS. */
static bool has_signature(const zend_internal_function *ours, const zend_ast_decl *theirs)
{
    const zend_ast_list *parameters = zend_ast_get_list(theirs->child[0]);
    uint32_t count = ours->num_args + ((ours->fn_flags & ZEND_ACC_VARIADIC) != 0);
    if (parameters->children > count || parameters->children < ours->required_num_args) {
        return false;
    }
    for (uint32_t i = 0; i < parameters->children; i++) {
        zend_ast *const *parts = parameters->child[i]->child;
        if (strcmp(ours->arg_info[i].name, ZSTR_VAL(zend_ast_get_str(parts[1]))) != 0 ||
            !accepts(ours->arg_info[i].type, parts[0]) || (parts[2] && i < ours->required_num_args)) {
            return false;
        }
    }
    return true;
}

static bool has_method(const zend_class_entry *class, const zend_ast_decl *method)
{
    /* Only the library's own classes may call an internal constructor, and only the engine a destructor. */
    bool is_internal = method->doc_comment && strstr(ZSTR_VAL(method->doc_comment), "@internal");
    if ((method->flags & ZEND_ACC_PRIVATE) || zend_string_equals_literal_ci(method->name, "__destruct") ||
        (is_internal && zend_string_equals_literal_ci(method->name, "__construct"))) {
        return true;
    }
    const zend_internal_function *ours = zend_hash_find_ptr_lc(&class->function_table, method->name);
    return ours && !(ours->fn_flags & ZEND_ACC_PRIVATE) && has_signature(ours, method);
}

/* The first of a list of constants or properties that is not in OURS. */
static const zend_string *missing_element(const HashTable *ours, zend_ast *elements)
{
    const zend_ast_list *list = zend_ast_get_list(elements);
    for (uint32_t i = 0; i < list->children; i++) {
        zend_string *name = zend_ast_get_str(list->child[i]->child[0]);
        if (!zend_hash_exists(ours, name)) {
            return name;
        }
    }
    return NULL;
}

static const zend_string *missing_promoted_property(const zend_class_entry *class, const zend_ast_decl *method)
{
    const zend_ast_list *parameters = zend_ast_get_list(method->child[0]);
    for (uint32_t i = 0; i < parameters->children; i++) {
        zend_string *name = zend_ast_get_str(parameters->child[i]->child[1]);
        if ((parameters->child[i]->attr & (ZEND_ACC_PUBLIC | ZEND_ACC_PROTECTED)) &&
            !zend_hash_exists(&class->properties_info, name)) {
            return name;
        }
    }
    return NULL;
}

/* Our classes use no traits, but have the methods of those that we supply. */
static const zend_string *missing_trait(zend_ast *names)
{
    const zend_ast_list *list = zend_ast_get_list(names);
    for (uint32_t i = 0; i < list->children; i++) {
        bool found = false;
        for (const vt_name *name = vt_names; name < vt_names + vt_name_count; name++) {
            found |= name->class && is_named(name->class, list->child[i]);
        }
        if (!found) {
            return zend_ast_get_str(list->child[i]);
        }
    }
    return NULL;
}

static const zend_string *missing_member(const zend_class_entry *class, zend_ast *member)
{
    const zend_ast_decl *method = (zend_ast_decl *)member;
    switch (member->kind) {
    case ZEND_AST_METHOD:
        return has_method(class, method) ? missing_promoted_property(class, method) : method->name;
    case ZEND_AST_PROP_GROUP:
        return member->attr & ZEND_ACC_PRIVATE ? NULL : missing_element(&class->properties_info, member->child[1]);
    case ZEND_AST_CLASS_CONST_GROUP:
        return member->attr & ZEND_ACC_PRIVATE ? NULL : missing_element(&class->constants_table, member->child[0]);
    case ZEND_AST_ENUM_CASE: {
        zend_string *name = zend_ast_get_str(member->child[0]);
        return zend_hash_exists(&class->constants_table, name) ? NULL : name;
    }
    case ZEND_AST_USE_TRAIT:
        return missing_trait(member->child[0]);
    default:
        return NULL;
    }
}

static bool has_supertype(const zend_class_entry *class, zend_ast *name)
{
    bool found = false;
    for (uint32_t i = 0; i < class->num_interfaces; i++) {
        found |= is_named(class->interfaces[i], name);
    }
    for (class = class->parent; class; class = class->parent) {
        found |= is_named(class, name);
    }
    return found;
}

static bool has_hierarchy(const zend_class_entry *class, const zend_ast_decl *theirs)
{
    bool matches = !(class->ce_flags & ~theirs->flags & ZEND_ACC_FINAL) &&
                   (!theirs->child[0] || has_supertype(class, theirs->child[0]));
    const zend_ast_list *interfaces = theirs->child[1] ? zend_ast_get_list(theirs->child[1]) : NULL;
    for (uint32_t i = 0; interfaces && i < interfaces->children; i++) {
        matches &= has_supertype(class, interfaces->child[i]);
    }
    return matches;
}

static void note_difference(vt_library_copy *copy, const vt_declaration *declaration, const char *prefix,
                            const zend_string *member)
{
    if (!copy->is_foreign) {
        snprintf(copy->difference, sizeof(copy->difference), "%s %s%s%s", prefix, ZSTR_VAL(declaration->name),
                 member ? "::" : "", member ? ZSTR_VAL(member) : "");
    }
    copy->is_foreign = true;
    copy->has_base_types &= !declaration->ours || !(declaration->ours->kind & VT_BASE_TYPES);
}

void vt_declaration_compare(const vt_declaration *declaration, vt_library_copy *copy)
{
    const zend_ast_decl *theirs = (zend_ast_decl *)*declaration->statement;
    const vt_name *ours = declaration->ours;
    copy->is_present = true;
    copy->is_amp_2 |= vt_declaration_is_amp_2(declaration);
    if (!ours) {
        /* A new helper can be left to the program, but a new part of the API may need the library's insides. */
        if (!strstr(ZSTR_VAL(declaration->key), "\\internal\\")) {
            note_difference(copy, declaration, "a new", NULL);
        }
    } else if (ours->kind == VT_FUNCTION) {
        const zend_internal_function *function = vt_name_function(ours);
        if (function && !has_signature(function, theirs)) {
            note_difference(copy, declaration, "a changed", NULL);
        }
    } else if (!has_hierarchy(ours->class, theirs)) {
        note_difference(copy, declaration, "a changed", NULL);
    } else {
        const zend_ast_list *members = zend_ast_get_list(theirs->child[2]);
        for (uint32_t i = 0; i < members->children; i++) {
            const zend_string *missing = members->child[i] ? missing_member(ours->class, members->child[i]) : NULL;
            if (missing) {
                note_difference(copy, declaration, "a new or changed", missing);
            }
        }
    }
}
