/* The words of a column's or a key's name, which is all that says what the numbers are. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    const char *text;
    size_t length;
} NameWord;

typedef struct {
    NameWord words[16];
    size_t count;
} Name;

/* "gpuTime_p50 (ms)" has the words gpu, Time, p50 and ms. */
void name_split(Name *name, const char *text);

/* `list` is as for word_is_among. */
bool name_word_is(const Name *name, size_t index, const char *list);

/* Whether that word only picks a figure of something else, as "mean" and "p50" do. */
bool name_word_is_statistic(const Name *name, size_t index);

/* Whether a name is one such word. */
bool name_is_statistic(const char *text);
