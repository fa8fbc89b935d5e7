/* A JSON object, cut into its members so that each can be parsed alone. As one tree, the header or
 * the index of a model with 100,000 tensors would take over 100 MB. */
#include "scan/private.h"

#include "base/text.h"
#include "document/json/json.h"

#include <string.h>

static const char *skip_space(const char *at, const char *end) {
    while (at < end && g_ascii_isspace(*at))
        at++;
    return at;
}

/* The first colon, comma or closing bracket outside strings and brackets, or `end`. */
static const char *find_separator(const char *at, const char *end) {
    size_t depth = 0;
    for (bool in_string = false; at < end; at++) {
        bool closes = *at == '}' || *at == ']';
        if (*at == '"')
            in_string = !in_string;
        else if (in_string)
            at += *at == '\\' && at + 1 < end;
        else if (depth == 0 && (closes || *at == ':' || *at == ','))
            break;
        else
            depth = depth + (*at == '{' || *at == '[') - closes;
    }
    return at;
}

/* `faults` is in a scratch arena. */
static const Node *parse(MappedBytes slice, Findings *faults) {
    size_t length = (size_t)(slice.end - slice.start);
    if (length > LIMIT_MEMBER_BYTES) {
        findings_add(faults, CODE_LIMIT, (Span){0}, "it is longer than the limit of 64 KiB");
        return NULL;
    }
    const char *text = arena_strndup(faults->arena, slice.start, length);
    return json_read(source_new(faults->arena, "", text, length), JSON_STRICT, faults);
}

const Node *member_parse(const Member *member) {
    Findings faults = {.arena = member->scratch};
    const Node *value = parse(member->value, &faults);
    if (!value)
        findings_add(member->findings, faults.items->code, (Span){.source = member->file},
                     "in the entry for \"%s\": %s", member->key, faults.items->message);
    return value;
}

bool member_skip(const Member *member) {
    return member->value.end - member->value.start > LIMIT_MEMBER_BYTES || member_parse(member);
}

typedef struct {
    MappedBytes object;
    const char *what;
    const Source *file;
    Findings *findings;
} MemberWalk;

static bool refuse(const MemberWalk *walk, Code code, const char *at, const char *cause) {
    findings_add(walk->findings, code, (Span){.source = walk->file}, "at byte %td of %s: %s",
                 at - walk->object.start, walk->what, cause);
    return false;
}

/* Reads the member that starts at `at`, up to the comma or the brace after it. */
static bool read_member(const MemberWalk *walk, const char *at, Member *member) {
    const char *end = walk->object.end, *colon = find_separator(at, end);
    if (colon == end || *colon != ':' || *at != '"')
        return refuse(walk, CODE_SYNTAX, at, "JSON needs a name in quotes and a colon here");
    Findings faults = {.arena = member->scratch};
    member->key = node_text(parse((MappedBytes){at, colon}, &faults));
    if (!member->key)
        return refuse(walk, faults.items->code, at, faults.items->message);
    const char *after = find_separator(colon + 1, end);
    member->value = (MappedBytes){skip_space(colon + 1, after), after};
    if (after < end && (*after == ',' || *after == '}'))
        return true;
    return refuse(walk, CODE_SYNTAX, after,
                  arena_printf(member->scratch, "the JSON %s in the entry for \"%s\"",
                               after == end ? "ends too early," : "is not valid", member->key));
}

bool members_visit(MappedBytes object, const char *what, const Source *file, Findings *findings,
                   bool (*visit)(const Member *member, void *context), void *context) {
    MemberWalk walk = {object, what, file, findings};
    const char *at = skip_space(object.start, object.end);
    if (at == object.end || *at != '{')
        return refuse(&walk, CODE_SYNTAX, at, "a JSON object must start here");
    const char *first = skip_space(at + 1, object.end);
    if (first < object.end && *first == '}')
        at = first;
    while (*at != '}') {
        g_autoptr(Arena) scratch = arena_new();
        Member member = {.scratch = scratch, .file = file, .findings = findings};
        if (!read_member(&walk, skip_space(at + 1, object.end), &member) ||
            !visit(&member, context))
            return false;
        at = member.value.end;
    }
    at = skip_space(at + 1, object.end);
    return at == object.end || refuse(&walk, CODE_SYNTAX, at, "something follows the JSON object");
}
