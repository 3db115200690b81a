/* The engine for a block device or a file: it carries out each kind of step on a drive that the
 * drive set holds. */
#pragma once

#include "agent/drive/drive.h"
#include "agent/engine/engine.h"

/* Takes NULL, for an engine without a drive. */
struct engine real_drive_engine(struct drive *drive);
