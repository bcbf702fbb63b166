// `DataCopy` and its kin.
#pragma once

#include "ascsim/cpp/copies/blocks.h"
#include "ascsim/cpp/copies/padded.h"
