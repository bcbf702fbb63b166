// `DataCopy` and its kin.
#pragma once

#include "ascsim/cpp/copies/blocks.h"
#include "ascsim/cpp/copies/internals.h"
#include "ascsim/cpp/copies/loops.h"
#include "ascsim/cpp/copies/matrices.h"
#include "ascsim/cpp/copies/padded.h"
#include "ascsim/cpp/copies/slices.h"
