/* The safetensors format: 8 bytes of length, a JSON header, then the data. */
#include "scan/private.h"

#include "base/number.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LENGTH_BYTES = 8, LIMIT_AXES = 64 };

static const DataType data_types[] = {
    {"BF16", 16, STORED_BF16},    {"F16", 16, STORED_F16},      {"F32", 32, STORED_F32},
    {"F64", 64, STORED_F64},      {"F8_E4M3", 8, STORED_OTHER}, {"F8_E5M2", 8, STORED_OTHER},
    {"F8_E8M0", 8, STORED_OTHER}, {"F6_E2M3", 6, STORED_OTHER}, {"F6_E3M2", 6, STORED_OTHER},
    {"F4", 4, STORED_OTHER},      {"BOOL", 8, STORED_OTHER},    {"C64", 64, STORED_OTHER},
    {"I8", 8, STORED_OTHER},      {"I16", 16, STORED_OTHER},    {"I32", 32, STORED_OTHER},
    {"I64", 64, STORED_OTHER},    {"U8", 8, STORED_OTHER},      {"U16", 16, STORED_OTHER},
    {"U32", 32, STORED_OTHER},    {"U64", 64, STORED_OTHER},
};

typedef struct {
    uint64_t begin, end;
    const char *name;
} TensorExtent;

typedef struct {
    const Source *file;
    Findings *findings;
    MappedBytes data;
    GPtrArray *tensors;
    GArray *extents; /* of the tensors that are not empty */
} HeaderParse;

G_GNUC_PRINTF(3, 4)
static bool refuse(const HeaderParse *reader, const char *name, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *cause = arena_vprintf(reader->findings->arena, format, arguments);
    va_end(arguments);
    findings_add(reader->findings, CODE_BAD_CHECKPOINT, (Span){.source = reader->file},
                 "tensor \"%s\" %s", name, cause);
    return false;
}

static const DataType *find_type(Arena *arena, const char *name) {
    for (size_t i = 0; i < G_N_ELEMENTS(data_types); i++)
        if (strcmp(data_types[i].name, name) == 0)
            return &data_types[i];
    return arena_copy(arena, &(DataType){arena_strdup(arena, name), 0, STORED_OTHER},
                      sizeof(DataType));
}

/* Whether the node is a list of whole numbers that a double holds exactly. */
static bool read_sizes(const Node *list, uint64_t *sizes) {
    NODE_EACH_ITEM (item, list) {
        double size = node_number(item);
        if (!(size >= 0 && size < 0x1p53 && size == floor(size)))
            return false;
        *sizes++ = (uint64_t)size;
    }
    return node_is(list, NODE_LIST);
}

/* UINT64_MAX stands for anything larger, and a zero after it still gives zero. */
static uint64_t product(uint64_t a, uint64_t b) {
    uint64_t result;
    return g_uint64_checked_mul(&result, a, b) ? result : UINT64_MAX;
}

static bool read_shape(const HeaderParse *reader, const Node *list, Tensor *tensor) {
    if (node_item_count(list) > LIMIT_AXES)
        return refuse(reader, tensor->name, "has more axes than the limit of %d", LIMIT_AXES);
    tensor->rank = (uint32_t)node_item_count(list);
    uint64_t *shape = ARENA_NEW(reader->findings->arena, uint64_t, tensor->rank);
    if (!read_sizes(list, shape))
        return refuse(reader, tensor->name, "needs a shape: a list of whole numbers, 0 or more");
    tensor->shape = shape;
    tensor->count = 1;
    for (uint32_t axis = 0; axis < tensor->rank; axis++)
        tensor->count = product(tensor->count, shape[axis]);
    return true;
}

static bool read_offsets(const HeaderParse *reader, const Node *list, Tensor *tensor) {
    uint64_t offsets[2] = {0};
    if (node_item_count(list) != 2 || !read_sizes(list, offsets) || offsets[0] > offsets[1])
        return refuse(reader, tensor->name, "needs data_offsets: two whole numbers, in order");
    TensorExtent extent = {offsets[0], offsets[1], tensor->name};
    uint64_t bytes = extent.end - extent.begin, bits = product(tensor->count, tensor->type->bits);
    if (bits == UINT64_MAX)
        return refuse(reader, tensor->name, "has a shape that no file could hold");
    if (tensor->type->bits && bits != bytes * 8)
        return refuse(reader, tensor->name,
                      "has %" PRIu64 " bytes between its offsets, but its shape needs %s in %s",
                      bytes, number_exact((double)bits / 8).text, tensor->type->name);
    uint64_t available = (uint64_t)(reader->data.end - reader->data.start);
    if (extent.end > available) {
        refuse(reader, tensor->name,
               "ends at byte %" PRIu64 " of the data, but the file holds only %" PRIu64, extent.end,
               available);
        findings_help(reader->findings, "the file is truncated; download or write it again");
        return false;
    }
    tensor->data = (const uint8_t *)reader->data.start + extent.begin;
    if (bytes > 0)
        g_array_append_val(reader->extents, extent);
    return true;
}

static bool read_entry(const Member *member, void *context) {
    const HeaderParse *reader = context;
    if (strcmp(member->key, "__metadata__") == 0)
        return member_skip(member);
    const Node *entry = member_parse(member);
    if (!entry)
        return false;
    if (!node_is(node_get(entry, "dtype"), NODE_STRING))
        return refuse(reader, member->key, "needs a dtype, such as \"F32\"");
    Arena *arena = reader->findings->arena;
    Tensor *tensor = ARENA_NEW(arena, Tensor, 1);
    tensor->name = arena_strdup(arena, member->key);
    tensor->path = reader->file->path;
    tensor->type = find_type(arena, node_get_text(entry, "dtype"));
    if (!read_shape(reader, node_get(entry, "shape"), tensor) ||
        !read_offsets(reader, node_get(entry, "data_offsets"), tensor))
        return false;
    g_ptr_array_add(reader->tensors, tensor);
    return true;
}

static int compare_extents(const void *left, const void *right) {
    const TensorExtent *a = left, *b = right;
    return COMPARE(a->begin, b->begin);
}

/* The format allows no overlap, and no byte outside a tensor. */
static bool check_coverage(const HeaderParse *reader) {
    g_array_sort(reader->extents, compare_extents);
    const TensorExtent *extents = (const TensorExtent *)reader->extents->data;
    uint64_t size = (uint64_t)(reader->data.end - reader->data.start), covered = 0;
    for (size_t i = 0; i < reader->extents->len; i++) {
        if (i > 0 && extents[i].begin < extents[i - 1].end)
            return refuse(reader, extents[i].name,
                          "overlaps \"%s\" from byte %" PRIu64 " of the data", extents[i - 1].name,
                          extents[i].begin);
        covered += extents[i].end - extents[i].begin;
    }
    if (covered == size)
        return true;
    findings_add(reader->findings, CODE_BAD_CHECKPOINT, (Span){.source = reader->file},
                 "the data has %" PRIu64 " bytes, and the tensors cover only %" PRIu64, size,
                 covered);
    findings_help(reader->findings, "the file is damaged; download or write it again");
    return false;
}

/* What people mistake for a safetensors file, or NULL. Each starts with an impossible length. */
static const char *other_kind_of_file(MappedBytes bytes) {
    static const char *const kinds[][2] = {
        {"version https://git-lfs", "a Git LFS pointer; run git lfs pull"},
        {"PK\3\4", "a zip archive, as torch.save writes; save it as safetensors"},
        {"GGUF", "a GGUF file; scan the safetensors that it was made from"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
        if (strncmp(bytes.start, kinds[i][0],
                    MIN(strlen(kinds[i][0]), (size_t)(bytes.end - bytes.start))) == 0)
            return kinds[i][1];
    return NULL;
}

static bool find_header(MappedBytes bytes, const Source *file, MappedBytes *header,
                        Findings *findings) {
    Span span = {.source = file};
    uint64_t size = (uint64_t)(bytes.end - bytes.start), length = 0;
    if (size >= LENGTH_BYTES)
        memcpy(&length, bytes.start, LENGTH_BYTES);
    if (length > LIMIT_HEADER_BYTES) {
        findings_add(findings, CODE_LIMIT, span,
                     "the header claims %" PRIu64 " bytes, over the limit of 100 MB", length);
        const char *kind = other_kind_of_file(bytes);
        findings_help(findings, "this is %s", kind ? kind : "probably not a safetensors file");
        return false;
    }
    if (LENGTH_BYTES + length > size) {
        findings_add(findings, CODE_BAD_CHECKPOINT, span,
                     "the file is truncated: it has %" PRIu64
                     " bytes, and its header needs %" PRIu64,
                     size, LENGTH_BYTES + length);
        return false;
    }
    *header = (MappedBytes){bytes.start + LENGTH_BYTES, bytes.start + LENGTH_BYTES + length};
    return true;
}

bool safetensors_read(MappedBytes bytes, const Source *file, GPtrArray *tensors,
                      Findings *findings) {
    MappedBytes header;
    if (!find_header(bytes, file, &header, findings))
        return false;
    g_autoptr(GArray) extents = g_array_new(FALSE, FALSE, sizeof(TensorExtent));
    HeaderParse reader = {file, findings, {header.end, bytes.end}, tensors, extents};
    return members_visit(header, "the header", file, findings, read_entry, &reader) &&
           check_coverage(&reader);
}
