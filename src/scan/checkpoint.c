/* The tensors of some safetensors files, named one by one or by their index. */
#include "scan/private.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    Findings *findings;
    GPtrArray *tensors;
    GHashTable *by_name; /* a set of tensors */
    GHashTable *files;   /* from device and inode to the Source, or to NULL after a finding */
} Opener;

typedef struct {
    Opener *opener;
    const char *folder;
    GHashTable *shards; /* from a name in the index to the Source, or to NULL after a finding */
} ShardIndex;

static guint hash_name(const void *tensor) {
    return g_str_hash(((const Tensor *)tensor)->name);
}

static gboolean have_one_name(const void *a, const void *b) {
    return g_str_equal(((const Tensor *)a)->name, ((const Tensor *)b)->name);
}

static bool cannot_read(const Source *file, const char *cause, Findings *findings) {
    findings_add(findings, CODE_UNREADABLE, (Span){.source = file}, "cannot read the file: %s",
                 cause);
    return false;
}

static bool map_descriptor(int descriptor, const Source *file, MappedBytes *bytes,
                           Findings *findings) {
    struct stat status;
    if (fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode)) {
        cannot_read(file, "it is not a regular file", findings);
        findings_help(findings, "name .safetensors files, or their index.json");
        return false;
    }
    g_autoptr(GError) error = NULL;
    GMappedFile *mapped = g_mapped_file_new_from_fd(descriptor, FALSE, &error);
    if (!mapped)
        return cannot_read(file, error->message, findings);
    arena_adopt(findings->arena, mapped, (GDestroyNotify)g_mapped_file_unref);
    size_t size = g_mapped_file_get_length(mapped);
    bytes->start = size ? g_mapped_file_get_contents(mapped) : "";
    bytes->end = bytes->start + size;
    return true;
}

static bool map_file(const Source *file, MappedBytes *bytes, Findings *findings) {
    /* Opening a named pipe would wait for a writer. */
    int descriptor = open(file->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0)
        return cannot_read(file, g_strerror(errno), findings);
    bool mapped = map_descriptor(descriptor, file, bytes, findings);
    close(descriptor);
    return mapped;
}

static bool add_names(const Opener *opener, const Source *file, size_t first) {
    for (size_t i = first; i < opener->tensors->len; i++) {
        Tensor *tensor = opener->tensors->pdata[i];
        const Tensor *other = g_hash_table_lookup(opener->by_name, tensor);
        if (other) {
            findings_add(opener->findings, CODE_DUPLICATE_KEY, (Span){.source = file},
                         "tensor \"%s\" is already in %s", tensor->name, other->path);
            if (other->path != tensor->path)
                findings_help(opener->findings, "scan one model at a time");
            return false;
        }
        g_hash_table_add(opener->by_name, tensor);
    }
    return true;
}

/* The file as it was first named, or NULL if it is faulty. */
static const Source *open_shard(const Opener *opener, const char *path) {
    Arena *arena = opener->findings->arena;
    struct stat status;
    char *identity =
        stat(path, &status) != 0
            ? arena_strdup(arena, path)
            : arena_printf(arena, "%ju:%ju", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino);
    if (g_hash_table_contains(opener->files, identity))
        return g_hash_table_lookup(opener->files, identity);
    Source *file = source_new(arena, path, NULL, 0);
    size_t first = opener->tensors->len;
    MappedBytes bytes;
    if (!map_file(file, &bytes, opener->findings) ||
        !safetensors_read(bytes, file, opener->tensors, opener->findings) ||
        !add_names(opener, file, first))
        file = NULL;
    g_hash_table_insert(opener->files, identity, file);
    return file;
}

/* By its name only: in a Hugging Face cache every shard is a link to another folder. */
static bool stays_in_folder(const char *name) {
    g_auto(GStrv) parts = g_strsplit(name, "/", -1);
    return *name && !g_path_is_absolute(name) && !g_strv_contains((const char *const *)parts, "..");
}

static const Source *find_shard(const ShardIndex *index, const char *name) {
    if (!g_hash_table_contains(index->shards, name)) {
        Arena *arena = index->opener->findings->arena;
        const Source *shard =
            open_shard(index->opener, arena_printf(arena, "%s%s", index->folder, name));
        g_hash_table_insert(index->shards, arena_strdup(arena, name), (void *)shard);
    }
    return g_hash_table_lookup(index->shards, name);
}

static bool read_weight(const Member *member, void *context) {
    const ShardIndex *index = context;
    Span span = {.source = member->file};
    const Node *name = member_parse(member);
    if (!name)
        return false;
    if (!node_is(name, NODE_STRING) || !stays_in_folder(name->text)) {
        findings_add(member->findings, CODE_BAD_CHECKPOINT, span,
                     "tensor \"%s\" needs the name of a file in the index's folder", member->key);
        return false;
    }
    const Source *shard = find_shard(index, name->text);
    const Tensor *tensor =
        g_hash_table_lookup(index->opener->by_name, &(Tensor){.name = member->key});
    if (!shard || (tensor && tensor->path == shard->path))
        return true;
    findings_add(member->findings, CODE_BAD_CHECKPOINT, span,
                 "tensor \"%s\" is not in %s, where the index puts it", member->key, name->text);
    return false;
}

static bool read_index_member(const Member *member, void *index) {
    if (strcmp(member->key, "weight_map") != 0)
        return member_skip(member);
    return members_visit(member->value, "weight_map", member->file, member->findings, read_weight,
                         index);
}

static void open_index(Opener *opener, const char *path) {
    Findings *findings = opener->findings;
    const Source *file = source_new(findings->arena, path, NULL, 0);
    MappedBytes bytes;
    if (!map_file(file, &bytes, findings))
        return;
    size_t size = (size_t)(bytes.end - bytes.start);
    if (size > LIMIT_HEADER_BYTES) {
        findings_add(findings, CODE_LIMIT, (Span){.source = file},
                     "the file is larger than the limit of 100 MB for an index");
        return;
    }
    bytes.start += source_bom_length(&(Source){path, bytes.start, size});
    const char *slash = strrchr(path, '/');
    g_autofree char *folder = g_strndup(path, slash ? (size_t)(slash + 1 - path) : 0);
    g_autoptr(GHashTable) shards = g_hash_table_new(g_str_hash, g_str_equal);
    ShardIndex index = {opener, folder, shards};
    if (members_visit(bytes, "the index", file, findings, read_index_member, &index) &&
        g_hash_table_size(shards) == 0)
        findings_add(findings, CODE_BAD_CHECKPOINT, (Span){.source = file},
                     "this is not an index of shards: it has no weight_map that names a file");
}

bool checkpoint_open(Tensors *tensors, char *const *paths, size_t count, Findings *findings) {
    g_autoptr(GHashTable) by_name = g_hash_table_new(hash_name, have_one_name);
    g_autoptr(GHashTable) files = g_hash_table_new(g_str_hash, g_str_equal);
    Opener opener = {findings, g_ptr_array_new(), by_name, files};
    arena_adopt(findings->arena, opener.tensors, (GDestroyNotify)g_ptr_array_unref);
    size_t known_faults = findings->count;
    for (size_t i = 0; i < count; i++) {
        const char *extension = strrchr(paths[i], '.');
        if (extension && g_ascii_strcasecmp(extension, ".json") == 0)
            open_index(&opener, paths[i]);
        else
            open_shard(&opener, paths[i]);
    }
    *tensors = (Tensors){(Tensor **)opener.tensors->pdata, opener.tensors->len};
    return findings->count == known_faults;
}
