/* The input limits that docs/commands.md promises. */
#pragma once

enum {
    MEBIBYTE = 1024 * 1024,
    LIMIT_RECORD_BYTES = 16 * MEBIBYTE,
    LIMIT_NESTING = 64,
    LIMIT_ROWS = 100000,
    LIMIT_ROWS_IN_JOB = 100,
    LIMIT_JUDGED_CELLS = 5000000,
    LIMIT_PROSE_BYTES = MEBIBYTE,
    LIMIT_MARKDOWN_BYTES = 4 * MEBIBYTE,
    LIMIT_EVENT_BYTES = 4 * MEBIBYTE,
    LIMIT_EVIDENCE_FILES = 10000,
    LIMIT_EVIDENCE_BYTES = 256 * MEBIBYTE,
    LIMIT_EVIDENCE_SAMPLES = 10000000,
    LIMIT_JSON_RESULTS = 1000000,
    LIMIT_JSON_TOKENS = 11000000, /* keys and values, in a text that is parsed whole */
};

/* With JSON Lines, which are not held in memory. Too large for an enum. */
#define LIMIT_ALL_EVIDENCE_BYTES (4096ULL * MEBIBYTE)
