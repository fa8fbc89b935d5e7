/* Labels that are shortened to fit and still differ from each other. */
#pragma once

#include "base/text.h"

/* The labels, in their order, each at most `width` pixels wide. One that is too long keeps the
 * words in which it differs from its neighbours. Equal labels stay equal. */
Words labels_fit(Words labels, double size, double width);
