/* The pull request in a GitHub event file. */
#include "document/json/json.h"
#include "pr/private.h"

bool pr_read_event(PullRequest *pull_request, const Source *event, Findings *findings) {
    /* GitHub writes none, and the script that this replaces refuses one. */
    if (source_bom_length(event) > 0) {
        findings_add(findings, CODE_ENCODING, (Span){.source = event},
                     "the file starts with a byte-order mark; save it as UTF-8 without one");
        return false;
    }
    const Node *root = json_read(event, JSON_PYTHON | JSON_LAST_KEY_WINS, findings);
    if (!root)
        return false;
    const Node *metadata = node_get(root, "pull_request");
    if (!node_is(metadata, NODE_MAP)) {
        findings_add(findings, CODE_BAD_VALUE, (Span){0},
                     "GitHub event does not contain pull_request metadata");
        return false;
    }
    const Node *body = node_get(metadata, "body");
    const char *text = node_is(body, NODE_STRING) ? body->text : "";
    pull_request->body = source_new(findings->arena, "description", text, strlen(text));
    pull_request->title = node_get_text(metadata, "title");
    pull_request->head = node_get_text(node_get(metadata, "head"), "sha");
    pull_request->draft = node_is_true(node_get(metadata, "draft"));
    return true;
}
