#include "report/check/findings.h"

const Node *report_finding_json(Arena *arena, const Finding *finding) {
    Node *json = node_new(arena, NODE_MAP);
    node_put_text(arena, json, "path", finding->span.source->path);
    node_put_number(arena, json, "line", MAX(finding->span.line, 1));
    node_put_number(arena, json, "column", MAX(finding->span.column, 1));
    node_put_text(arena, json, "severity", level_name(finding->level));
    node_put_text(arena, json, "code", finding->code);
    node_put_text(arena, json, "message", finding->message);
    node_put_text(arena, json, "help", finding->help);
    return json;
}
