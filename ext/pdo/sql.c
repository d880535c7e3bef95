#include "ext/pdo/sql.h"

#define ALL (VT_MYSQL | VT_PGSQL | VT_SQLITE)
#define WORD(text) text, sizeof(text) - 1

typedef struct {
    const char *text;
    unsigned char length, dialects, effects;
} keyword;

/* A statement that starts with any other word changes the session. */
static const keyword verbs[] = {
    {WORD("select"), ALL, 0},
    {WORD("insert"), ALL, VT_SQL_INSERTS},
    {WORD("update"), ALL, 0},
    {WORD("delete"), ALL, 0},
    {WORD("with"), ALL, 0},
    {WORD("replace"), ALL, VT_SQL_INSERTS},
    {WORD("merge"), ALL, VT_SQL_INSERTS},
    {WORD("begin"), ALL, VT_SQL_BEGINS},
    {WORD("start"), ALL, VT_SQL_BEGINS},
    {WORD("commit"), ALL, VT_SQL_COMMITS},
    {WORD("end"), ALL, VT_SQL_COMMITS},
    {WORD("rollback"), ALL, VT_SQL_ROLLS_BACK},
    {WORD("abort"), VT_PGSQL, VT_SQL_ROLLS_BACK},
    {WORD("savepoint"), ALL, VT_SQL_USES_SAVEPOINT},
    {WORD("release"), ALL, VT_SQL_USES_SAVEPOINT},
    {WORD("values"), ALL, 0},
    {WORD("table"), ALL, 0},
    {WORD("show"), ALL, 0},
    {WORD("explain"), ALL, 0},
    {WORD("describe"), ALL, 0},
    {WORD("desc"), ALL, 0},
    {WORD("create"), ALL, 0},
    {WORD("alter"), ALL, 0},
    {WORD("drop"), ALL, 0},
    {WORD("truncate"), ALL, 0},
    {WORD("rename"), ALL, 0},
    {WORD("analyze"), ALL, 0},
    {WORD("vacuum"), ALL, 0},
    {WORD("optimize"), ALL, 0},
    {WORD("reindex"), ALL, 0},
    {WORD("refresh"), ALL, 0},
    {WORD("grant"), ALL, 0},
    {WORD("revoke"), ALL, 0},
    {WORD("comment"), ALL, 0},
    {WORD("kill"), VT_MYSQL, 0},
    {WORD("notify"), VT_PGSQL, 0},
    {WORD("lock"), VT_PGSQL, 0},
    {WORD("copy"), VT_PGSQL, VT_SQL_INSERTS},
    {0},
};

/* These count in front of a parenthesis. */
static const keyword functions[] = {
    {WORD("get_lock"), VT_MYSQL, VT_SQL_CHANGES_SESSION},
    {WORD("last_insert_id"), VT_MYSQL, VT_SQL_READS_ID},
    {WORD("found_rows"), VT_MYSQL, VT_SQL_READS_PREVIOUS},
    {WORD("row_count"), VT_MYSQL, VT_SQL_READS_PREVIOUS},
    {WORD("nextval"), VT_MYSQL, VT_SQL_CHANGES_SESSION},
    {WORD("pg_advisory_lock"), VT_PGSQL, VT_SQL_CHANGES_SESSION},
    {WORD("pg_advisory_lock_shared"), VT_PGSQL, VT_SQL_CHANGES_SESSION},
    {WORD("pg_try_advisory_lock"), VT_PGSQL, VT_SQL_CHANGES_SESSION},
    {WORD("pg_try_advisory_lock_shared"), VT_PGSQL, VT_SQL_CHANGES_SESSION},
    {WORD("set_config"), VT_PGSQL, VT_SQL_CHANGES_SESSION},
    {WORD("setseed"), VT_PGSQL, VT_SQL_CHANGES_SESSION},
    {WORD("dblink_connect"), VT_PGSQL, VT_SQL_CHANGES_SESSION},
    {WORD("nextval"), VT_PGSQL, VT_SQL_INSERTS},
    {WORD("setval"), VT_PGSQL, VT_SQL_INSERTS},
    {WORD("lastval"), VT_PGSQL, VT_SQL_READS_PREVIOUS},
    {WORD("currval"), VT_PGSQL, VT_SQL_READS_PREVIOUS},
    {WORD("last_insert_rowid"), VT_SQLITE, VT_SQL_READS_ID},
    {WORD("changes"), VT_SQLITE, VT_SQL_READS_PREVIOUS},
    {0},
};

/* A word, a quoted name without its quotes, or one character of anything else. Its length is 0 at the end. */
typedef struct {
    const char *text;
    size_t length;
} token;

typedef struct {
    const char *next, *end; /* A NUL follows the end. */
    vt_sql_dialect dialect;
} scanner;

#define IS(token, word) is_word(token, WORD(word))

static zend_always_inline bool is_word(token candidate, const char *word, size_t length)
{
    return candidate.length == length && zend_binary_strcasecmp(candidate.text, length, word, length) == 0;
}

static const keyword *find(const keyword *words, token word, vt_sql_dialect dialect)
{
    for (; words->text; words++) {
        if ((words->dialects & dialect) && is_word(word, words->text, words->length)) {
            return words;
        }
    }
    return NULL;
}

static zend_always_inline bool is_in_word(unsigned char byte)
{
    return (unsigned)((byte | ' ') - 'a') < 26 || (unsigned)(byte - '0') < 10 || byte == '_' || byte >= 0x80;
}

static void skip_past(scanner *self, const char *start, const char *closer, size_t length)
{
    const char *found = zend_memnstr(start, closer, length, self->end);
    self->next = found ? found + length : self->end;
}

/* A doubled quote reads as two strings, which does no harm. */
static void skip_quoted(scanner *self, bool has_escapes)
{
    char quote = *self->next++;
    while (self->next < self->end && *self->next != quote) {
        self->next += has_escapes && *self->next == '\\' ? 2 : 1;
    }
    self->next = MIN(self->next + 1, self->end);
}

static void skip_block_comment(scanner *self)
{
    const char *text = self->next + 2;
    if (self->dialect == VT_MYSQL && (text[0] == '!' || (text[0] == 'M' && text[1] == '!'))) {
        self->next = text + strspn(text, "M!0123456789"); /* The server runs what is inside. */
        return;
    }
    for (size_t depth = 1; depth && text < self->end;) {
        bool opens = self->dialect == VT_PGSQL && text[0] == '/' && text[1] == '*';
        bool closes = text[0] == '*' && text[1] == '/';
        depth = depth + opens - closes;
        text += opens || closes ? 2 : 1;
    }
    self->next = text;
}

static void skip_space(scanner *self)
{
    bool is_mysql = self->dialect == VT_MYSQL;
    while (self->next < self->end) {
        const char *text = self->next;
        if ((unsigned char)*text <= ' ') {
            self->next++;
        } else if ((text[0] == '-' && text[1] == '-' && (!is_mysql || (unsigned char)text[2] <= ' ')) ||
                   (is_mysql && *text == '#')) {
            self->next += strcspn(text, self->dialect == VT_PGSQL ? "\r\n" : "\n");
        } else if (text[0] == '/' && text[1] == '*') {
            skip_block_comment(self);
        } else {
            return;
        }
    }
}

/* PostgreSQL's $tag$text$tag$, or else just the dollar sign. */
static void skip_dollar_quoted(scanner *self)
{
    const char *start = self->next++, *tag_end = self->next;
    while (is_in_word(*tag_end)) {
        tag_end++;
    }
    if (*tag_end++ == '$') {
        skip_past(self, tag_end, start, (size_t)(tag_end - start));
    }
}

static token next_token(scanner *self)
{
    skip_space(self);
    const char *start = self->next;
    if (start == self->end) {
        return (token){start, 0};
    }
    if (self->dialect == VT_PGSQL && (*start | ' ') == 'e' && start[1] == '\'') {
        self->next++;
        skip_quoted(self, true);
    } else if (is_in_word(*start)) {
        while (is_in_word(*self->next) || *self->next == '$') {
            self->next++;
        }
        return (token){start, (size_t)(self->next - start)};
    } else if (*start == '\'' || *start == '"' || (*start == '`' && self->dialect != VT_PGSQL)) {
        skip_quoted(self, self->dialect == VT_MYSQL && *start != '`');
        bool is_name = *start != '\'' && self->next - start > 3;
        return is_name ? (token){start + 1, (size_t)(self->next - start - 2)} : (token){start, 1};
    } else if (*start == '[' && self->dialect == VT_SQLITE) {
        skip_past(self, start, "]", 1);
    } else if (*start == '$' && self->dialect == VT_PGSQL) {
        skip_dollar_quoted(self);
    } else {
        self->next++;
    }
    return (token){start, 1};
}

static zend_always_inline bool is_sign(token candidate, char sign)
{
    return candidate.length == 1 && *candidate.text == sign;
}

static unsigned effects_of_verb(scanner ahead, token verb)
{
    const keyword *known = find(verbs, verb, ahead.dialect);
    if (known && !(known->effects & VT_SQL_ROLLS_BACK)) {
        return known->effects;
    }
    token second = next_token(&ahead), third = next_token(&ahead);
    if (known) {
        return IS(second, "to") || IS(third, "to") ? VT_SQL_USES_SAVEPOINT : VT_SQL_ROLLS_BACK;
    }
    bool ends_with_transaction = ahead.dialect == VT_PGSQL && IS(verb, "set") &&
                                 (IS(second, "local") || IS(second, "transaction") || IS(second, "constraints"));
    return ends_with_transaction ? 0 : VT_SQL_CHANGES_SESSION;
}

static unsigned effects_of_call(scanner ahead, token name)
{
    const keyword *known = find(functions, name, ahead.dialect);
    bool sets_id = known && known->effects == VT_SQL_READS_ID && !is_sign(next_token(&ahead), ')');
    return sets_id ? VT_SQL_INSERTS : known ? known->effects : 0;
}

static bool is_temporary(token word)
{
    return IS(word, "temp") || IS(word, "temporary");
}

static unsigned effects_of_pair(const scanner *self, token verb, token first, token second)
{
    if (is_sign(second, '(')) {
        return effects_of_call(*self, first);
    }
    if (is_sign(second, '@')) { /* A user's variable, where @@name is the server's. */
        return self->dialect == VT_MYSQL && !is_sign(first, '@') && *self->next != '@' ? VT_SQL_CHANGES_SESSION : 0;
    }
    if ((is_temporary(second) && (IS(verb, "create") || IS(first, "into"))) || IS(second, "pg_temp") ||
        (IS(second, "atomic") && IS(first, "not"))) {
        return VT_SQL_CHANGES_SESSION;
    }
    if ((IS(second, "warnings") || IS(second, "errors")) && IS(verb, "show")) {
        return VT_SQL_READS_PREVIOUS;
    }
    return IS(second, "insert") ? VT_SQL_INSERTS : 0;
}

static unsigned effects_of_statement(scanner *self)
{
    token verb;
    do {
        verb = next_token(self);
    } while (is_sign(verb, '(') || is_sign(verb, ';'));
    if (!verb.length) {
        return 0;
    }
    unsigned effects = effects_of_verb(*self, verb);
    for (token first = verb, second; (second = next_token(self)).length && !is_sign(second, ';'); first = second) {
        effects |= effects_of_pair(self, verb, first, second);
    }
    if (effects && (IS(verb, "create") || IS(verb, "alter"))) {
        return effects & VT_SQL_CHANGES_SESSION; /* A trigger or a default runs later. */
    }
    return effects & VT_SQL_INSERTS && self->dialect == VT_PGSQL ? effects & ~VT_SQL_READS_PREVIOUS : effects;
}

unsigned vt_sql_effects(const zend_string *sql, vt_sql_dialect dialect)
{
    scanner self = {ZSTR_VAL(sql), ZSTR_VAL(sql) + ZSTR_LEN(sql), dialect};
    unsigned effects = effects_of_statement(&self);
    while (self.next < self.end) {
        unsigned satisfied = VT_SQL_ROLLS_BACK | VT_SQL_READS_PREVIOUS |
                             (effects & VT_SQL_INSERTS ? VT_SQL_READS_ID : 0) |
                             (effects & VT_SQL_BEGINS ? VT_SQL_USES_SAVEPOINT : 0);
        effects |= effects_of_statement(&self) & ~satisfied;
    }
    return effects;
}
