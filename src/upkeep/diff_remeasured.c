/* Figures that were measured with one device, software or format, and now stand for another. */
#include "document/json/json.h"
#include "upkeep/private.h"

typedef struct {
    Arena *arena;
    const Study *before, *now;
    GHashTable *old_rows; /* by each of row_key's two keys */
} Versions;

/* An id that only one side has may be a new name for another such id. */
static Digest digest_shared_id(Digest digest, const Named *named, const Study *other,
                               const char *kind) {
    bool is_shared = named && node_find(node_get(other->root, kind), named->id);
    return digest_id(digest, is_shared ? named : NULL);
}

/* A row that is set aside has lost its values, and is known by its place alone. */
static Digest row_key(const Row *row, const Study *other, bool with_values) {
    Digest key = digest_shared_id(row->is_speed, &row->variant->name, other, "variants");
    key = digest_shared_id(key, NAMED(row->cell.hardware), other, "hardware");
    key = digest_shared_id(key, NAMED(row->cell.workload), other, "workloads");
    key = digest_text(digest_text(digest_text(key, row->job), row->build), row->failed);
    EACH (measurement, row->measurements)
        key +=
            with_values ? digest_value(&measurement->value, digest_scale(measurement->metric)) : 0;
    return key;
}

static Versions index_old_rows(Arena *arena, const Study *before, const Study *now) {
    Versions versions = {arena, before, now, arena_table_by(arena, g_int64_hash, g_int64_equal)};
    EACH (variant, before->variants)
        EACH (row, variant->rows) {
            Digest *keys = ARENA_NEW(arena, Digest, 2);
            for (int i = 0; i < 2; i++) {
                keys[i] = row_key(*row, now, i);
                g_hash_table_insert(versions.old_rows, &keys[i], (Row *)*row);
            }
        }
    return versions;
}

/* Of the files that the row's values are read from. */
static Digest evidence_digest(const Study *study, const Row *row) {
    Digest sum = 0;
    EACH (measurement, row->measurements) {
        const char *name = node_get_text(measurement->node, "file");
        if (!name)
            continue;
        g_autofree char *pattern = g_canonicalize_filename(name, "/");
        EACH (file, study->evidence) {
            g_autofree char *path = g_canonicalize_filename(file->name, "/");
            if (strcmp(path, pattern) == 0 || path_meets_pattern(path, pattern))
                sum += digest_text(0, file->sha256(file->file));
        }
    }
    return sum;
}

/* The row as it was at the base, or NULL if it is new. */
static const Row *old_row(const Versions *versions, const Row *row) {
    Digest key = row_key(row, versions->before, !row->set_aside);
    const Row *old = g_hash_table_lookup(versions->old_rows, &key);
    return old && evidence_digest(versions->before, old) == evidence_digest(versions->now, row)
               ? old
               : NULL;
}

static void add_move(Words *moves, const char *what, const char *before, const char *now) {
    if (g_strcmp0(before, now) != 0)
        words_add(moves, arena_printf(moves->arena, "%s went from %s to %s", what,
                                      before ? before : "unstated", now ? now : "unstated"));
}

static Words hardware_moves(Arena *arena, const Hardware *before, const Hardware *now) {
    Words moves = {.arena = arena};
    add_move(&moves, "the device", before->device, now->device);
    NODE_EACH_PAIR (pair, now->software)
        add_move(&moves, pair->key->text, node_get_text(before->software, pair->key->text),
                 node_text(pair->value));
    NODE_EACH_PAIR (pair, before->software)
        if (!node_find(now->software, pair->key->text))
            add_move(&moves, pair->key->text, node_text(pair->value), NULL);
    return moves;
}

/* A row that is tied to no hardware may have run on any that stayed as it was. */
static bool is_all_hardware_new(const Versions *versions) {
    EACH (now, versions->now->hardware)
        EACH (before, versions->before->hardware)
            if (hardware_moves(versions->arena, before, now).count == 0)
                return false;
    return versions->now->hardware.count > 0;
}

static Words format_moves(const Versions *versions, const Variant *before, const Variant *now) {
    static const char *const parts[] = {"weights", "activations"};
    Words moves = {.arena = versions->arena};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        const char *was = diff_format_of(versions->before, before, parts[i]),
                   *is = diff_format_of(versions->now, now, parts[i]);
        if (!diff_is_same_format(was, is))
            add_move(&moves, arena_concat(moves.arena, "the format of the ", parts[i], NULL), was,
                     is);
    }
    return moves;
}

/* A candidate's rows on one hardware, in the tables where none is new. */
typedef struct {
    const Row *old, *row; /* one of them, on each side */
    const char *tables;
} OldRows;

static void check_old_rows(const Versions *versions, OldRows rows, Findings *findings) {
    const Hardware *hardware = rows.row->cell.hardware;
    const Variant *variant = rows.row->variant;
    Words moves = format_moves(versions, rows.old->variant, variant);
    Span span = moves.count || !hardware ? variant->name.span : hardware->name.span;
    if (moves.count == 0 && hardware && rows.old->cell.hardware)
        moves = hardware_moves(versions->arena, rows.old->cell.hardware, hardware);
    else if (moves.count == 0 && is_all_hardware_new(versions))
        words_add(&moves, "the device or its software changed");
    if (moves.count == 0)
        return;
    findings_add(findings, CODE_NOT_REMEASURED, span, "%s, and no %s figure of %s%s changed",
                 words_join(&moves, ", ", ", "), rows.tables, variant->name.label,
                 cell_phrase(moves.arena, (Cell){hardware, NULL}));
    findings_help(findings, "measure again, or say in source.accepted why the figures still hold");
}

static void check_candidate(const Versions *versions, const Variant *variant, Findings *findings) {
    /* For each hardware, and last for none. */
    size_t places = versions->now->hardware.count + 1;
    OldRows *found = ARENA_NEW(versions->arena, OldRows, places);
    const Row *const *rows = variant->rows.items;
    for (size_t start = 0, end = 0; start < variant->rows.count; start = end) {
        const Row *first = rows[start], *old = old_row(versions, first);
        const Hardware *hardware = first->cell.hardware;
        for (end = start + 1; end < variant->rows.count && rows[end]->is_speed == first->is_speed &&
                              rows[end]->cell.hardware == hardware;
             end++)
            old = old && old_row(versions, rows[end]) ? old : NULL;
        OldRows *place = &found[hardware ? hardware->name.index : places - 1];
        if (old)
            *place = (OldRows){old, first,
                               place->row        ? "speed or quality"
                               : first->is_speed ? "speed"
                                                 : "quality"};
    }
    for (size_t i = 0; i < places; i++)
        if (found[i].row)
            check_old_rows(versions, found[i], findings);
}

void diff_find_old_figures(Findings *findings, const Study *before, const Study *now) {
    const char *accepted = node_get_text(node_get(now->root, "source"), "accepted");
    if (accepted && *accepted &&
        g_strcmp0(accepted, node_get_text(node_get(before->root, "source"), "accepted")) != 0)
        return;
    Versions versions = index_old_rows(findings->arena, before, now);
    EACH (variant, now->variants)
        if (variant->role == ROLE_CANDIDATE)
            check_candidate(&versions, variant, findings);
}

bool diff_has_new_rows(Arena *arena, const Study *before, const Study *now) {
    Versions versions = index_old_rows(arena, before, now);
    EACH (variant, now->variants)
        EACH (row, variant->rows) {
            Digest key = row_key(*row, before, !(*row)->set_aside);
            if (!g_hash_table_contains(versions.old_rows, &key))
                return true;
        }
    return false;
}

static char *write_setup(const Node *root) {
    GString *text = g_string_new(NULL);
    const Node *hardware = node_get(root, "hardware"), *recipe = node_get(root, "recipe");
    if (hardware)
        json_write(text, hardware);
    if (recipe)
        json_write(text, recipe);
    NODE_EACH_PAIR (variant, node_get(root, "variants"))
        if ((recipe = node_get(variant->value, "recipe")))
            json_write(g_string_append(text, variant->key->text), recipe);
    return g_string_free(text, FALSE);
}

bool diff_may_have_new_setup(const Node *before, const Node *now) {
    g_autofree char *old = write_setup(before), *new = write_setup(now);
    return strcmp(old, new) != 0;
}
