/* CSV text, through libcsv's writer. */
#pragma once

#include "document/node.h"

/* Appends the scalars of a list as one line. A null is an empty field. Text cannot steer a
 * terminal, and a spreadsheet does not run it as a formula. */
void csv_write_line(GString *out, const Node *fields);
