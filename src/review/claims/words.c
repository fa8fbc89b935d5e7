/* Prose as words and marks, and the words that name a record's devices, software and workloads. */
#include "review/private.h"

static bool is_letter_or_digit(const char *at) {
    return *at & 0x80 ? g_unichar_isalnum(g_utf8_get_char(at)) : g_ascii_isalnum(*at);
}

static const char *skip_word(const char *at) {
    const char *start = at;
    while (is_letter_or_digit(at) ||
           (*at == '.' && at > start && g_ascii_isdigit(at[-1]) && g_ascii_isdigit(at[1])))
        at = g_utf8_next_char(at);
    return at;
}

/* Whether the line is blank, or opens a list item, a heading or a table's row. */
static bool starts_afresh(const char *line) {
    line += strspn(line, " \t\r>");
    size_t digits = strspn(line, "0123456789");
    if (digits > 0)
        return (line[digits] == '.' || line[digits] == ')') && line[digits + 1] == ' ';
    return strchr("\n|#", *line) || (strchr("-*+", *line) && line[1] == ' ');
}

static bool ends_sentence(const char *at) {
    if (*at == '\n')
        return starts_afresh(at + 1);
    return (*at == '.' || *at == '!' || *at == '?') &&
           g_ascii_isspace(at[1 + strspn(at + 1, "\"')*_")]);
}

/* Passes over the point of "vs." and "e.g.", which ends no sentence. */
static const char *skip_abbreviation(ProseToken word) {
    const char *end = word.text + word.length;
    return end + (*end == '.' && token_is(word, " vs e g i approx ca cf incl "));
}

ProseToken token_next(const char **text) {
    const char *at = *text;
    while (*at && strchr(" \t\r\n*_`", *at) && !ends_sentence(at))
        at++;
    ProseToken token = {TOKEN_WORD, at, (size_t)(skip_word(at) - at)};
    if (token.length > 0) {
        *text = skip_abbreviation(token);
        if (strncmp(*text, "://", 3) == 0)
            *text += strcspn(*text, " \t\r\n)>");
        return token;
    }
    *text = *at ? g_utf8_next_char(at) : at;
    TokenKind kind = !*at ? TOKEN_END : ends_sentence(at) ? TOKEN_SENTENCE : TOKEN_MARK;
    return (ProseToken){kind, at, (size_t)(*text - at)};
}

bool token_is(ProseToken token, const char *words) {
    return word_is_among(token.text, token.length, words);
}

const char *lower_case(Arena *arena, const char *text) {
    return arena_adopt(arena, g_ascii_strdown(text, -1), g_free);
}

enum { LONGEST_KEY = 64 };

/* The first words of each name are keys too, so a match can grow word by word. */
struct Vocabulary {
    Arena *arena;
    GHashTable *names;
    size_t stacks; /* hardware with software */
};

/* Lower-case words with a space between them, so that "large-b8" is "Large b8". */
typedef struct {
    char text[LONGEST_KEY];
    size_t length;
} Key;

static bool key_append(Key *key, const char *word, size_t length) {
    if (key->length + length + 2 > LONGEST_KEY)
        return false;
    if (key->length > 0)
        key->text[key->length++] = ' ';
    memcpy(key->text + key->length, word, length);
    key->text[key->length += length] = '\0';
    return true;
}

static bool mixes_letters_and_digits(const char *text) {
    return strpbrk(text, "0123456789") && text[strspn(text, "0123456789. ")];
}

static Mention *define(Vocabulary *vocabulary, const Key *key, NameKind kind,
                       const Named *meaning) {
    Mention *name = g_hash_table_lookup(vocabulary->names, key->text);
    if (!name) {
        name = ARENA_NEW(vocabulary->arena, Mention, 1);
        name->is_distinct = mixes_letters_and_digits(key->text);
        g_hash_table_insert(vocabulary->names,
                            arena_strndup(vocabulary->arena, key->text, key->length), name);
    }
    Selection *meanings = &name->meanings[kind];
    if (meanings->count == 0 || meanings->items[meanings->count - 1] != meaning)
        *LIST_PUSH(vocabulary->arena, *meanings) = meaning;
    return name;
}

static bool next_word(const char **text, ProseToken *word) {
    do
        *word = token_next(text);
    while (word->kind != TOKEN_WORD && word->kind != TOKEN_END);
    return word->kind == TOKEN_WORD;
}

/* Defines the name and every start of it. Returns the whole, or NULL if it has no words. */
static Mention *define_phrase(Vocabulary *vocabulary, Key *key, const char *phrase, NameKind kind,
                              const Named *meaning) {
    Mention *name = NULL;
    ProseToken word;
    for (const char *rest = lower_case(vocabulary->arena, phrase);
         next_word(&rest, &word) && key_append(key, word.text, word.length);)
        name = define(vocabulary, key, kind, meaning);
    return name;
}

static void define_whole(Vocabulary *vocabulary, const char *phrase, NameKind kind,
                         const Named *meaning) {
    Mention *name = define_phrase(vocabulary, &(Key){0}, phrase, kind, meaning);
    if (name)
        name->is_whole = true;
}

/* "NVIDIA B200" goes by its model. A device without one goes by its whole name. */
static void define_device(Vocabulary *vocabulary, const Hardware *hardware) {
    bool has_model = false;
    ProseToken word;
    for (const char *rest = lower_case(vocabulary->arena, hardware->device);
         next_word(&rest, &word);) {
        Key key = {0};
        if (key_append(&key, word.text, word.length) &&
            (mixes_letters_and_digits(key.text) || strspn(key.text, "0123456789") >= 4))
            has_model = define(vocabulary, &key, NAME_DEVICE, &hardware->name)->is_whole = true;
    }
    if (!has_model)
        define_whole(vocabulary, hardware->device, NAME_DEVICE, &hardware->name);
}

/* TensorRT 11.4.0 goes by "TensorRT 11", "TensorRT 11.4" and "11.4", and so on to its full length.
 */
static void define_software(Vocabulary *vocabulary, const Pair *software, const Named *hardware) {
    Key product = {0};
    Mention *name = define_phrase(vocabulary, &product, software->key->text, NAME_STACK, hardware);
    if (name)
        name->is_whole = name->is_software = true;
    const char *rest =
        lower_case(vocabulary->arena, node_text(software->value) ? software->value->text : "");
    ProseToken version;
    if (!next_word(&rest, &version))
        return;
    if (*version.text == 'v' && g_ascii_isdigit(version.text[1]))
        version = (ProseToken){TOKEN_WORD, version.text + 1, version.length - 1};
    for (size_t length = 1; length <= version.length; length++) {
        if (length < version.length && version.text[length] != '.')
            continue;
        Key both = product, alone = {0};
        if (key_append(&both, version.text, length))
            define(vocabulary, &both, NAME_STACK, hardware)->is_whole = true;
        if (strspn(version.text, "0123456789") < length && key_append(&alone, version.text, length))
            define(vocabulary, &alone, NAME_STACK, hardware)->is_whole = true;
    }
}

static void define_hardware(Vocabulary *vocabulary, const Hardware *hardware) {
    define_device(vocabulary, hardware);
    NODE_EACH_PAIR (software, hardware->software)
        define_software(vocabulary, software, &hardware->name);
    vocabulary->stacks += hardware->stack != NULL;
    if (strcasestr(hardware->device, hardware->name.id))
        return;
    /* The whole of an id such as "b200-trt11.1" names the stack too. "b200" only names the device.
     */
    Key key = {0};
    if (define_phrase(vocabulary, &key, hardware->name.id, NAME_DEVICE, &hardware->name))
        define(vocabulary, &key, NAME_STACK, &hardware->name)->is_whole = true;
}

const Vocabulary *vocabulary_new(Arena *arena, const Study *study) {
    Vocabulary *vocabulary = ARENA_NEW(arena, Vocabulary, 1);
    vocabulary->arena = arena;
    vocabulary->names = arena_table(arena);
    EACH (hardware, study->hardware)
        define_hardware(vocabulary, hardware);
    EACH (workload, study->workloads) {
        define_whole(vocabulary, workload->name.id, NAME_WORKLOAD, &workload->name);
        if (workload->name.label != workload->name.id)
            define_whole(vocabulary, workload->name.label, NAME_WORKLOAD, &workload->name);
    }
    return vocabulary;
}

/* "v11.4" and "trt11.4" name what "11.4" does. */
static const Mention *look_up(const Vocabulary *vocabulary, Key *key, ProseToken word) {
    size_t letters = 0, before = key->length;
    while (letters < word.length && g_ascii_isalpha(word.text[letters]))
        letters++;
    if (!key_append(key, word.text, word.length))
        return NULL;
    const Mention *name = g_hash_table_lookup(vocabulary->names, key->text);
    if (name || letters == 0 || !memchr(word.text, '.', word.length))
        return name;
    key->length = before;
    key_append(key, word.text + letters, word.length - letters);
    return g_hash_table_lookup(vocabulary->names, key->text);
}

const Mention *vocabulary_match(const Vocabulary *vocabulary, ProseToken token, const char **rest) {
    Key key = {0};
    const Mention *longest = NULL, *name = NULL;
    for (const char *ahead = *rest;
         token.kind == TOKEN_WORD && (name = look_up(vocabulary, &key, token));) {
        /* Naming software that all the hardware has does not say which stack is meant. */
        bool is_everywhere =
            name->is_software && name->meanings[NAME_STACK].count == vocabulary->stacks;
        longest = is_everywhere ? longest : name;
        *rest = is_everywhere ? *rest : ahead;
        token = token_next(&ahead);
        if (token.kind == TOKEN_MARK)
            token = token_next(&ahead);
    }
    return longest;
}
