/* The files that one record's `{file: ...}` rows and values name. */
#pragma once

#include "project/evidence_store.h"
#include "study/load/load.h"

/* For one study_load, which must be given the same findings. `folder` is the record's. `store`
 * is NULL, or one for that folder which has read some of them already. */
StudyFiles evidence_files_new(const Folder *folder, EvidenceStore *store, Findings *findings);

/* For a record in that absolute folder whose files the user has named, so that they may lie
 * outside any project. */
EvidenceStore *evidence_store_anywhere(const char *folder, Findings *findings);
