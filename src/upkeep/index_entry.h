/* A record as the index sees it: with its paths from the folder where the index is kept. */
#pragma once

#include "project/record.h"
#include "report/index/index.h"

/* `home` is absolute. `judgement` is NULL for an invalid record. */
IndexedRecord index_locate(const Record *record, const Judgement *judgement, const char *home);
