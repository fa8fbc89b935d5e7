/* The files that one record's `{file: ...}` rows and values name. */
#pragma once

#include "project/workspace.h"
#include "study/load/load.h"

/* For one study_load, which must be given the same findings. `folder` is the record's. */
StudyFiles evidence_files_new(const Folder *folder, Findings *findings);
