// `TopK`, and the 950's `Sort` of any element type. The basic API has the sorts of records.
#pragma once

#include "ascsim/cpp/libraries/sorting/sort.h"
#include "ascsim/cpp/libraries/sorting/top_k.h"
