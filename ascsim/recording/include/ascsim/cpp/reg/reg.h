// The 950's `Reg` namespace, whose calls work on registers inside a vector function.
#pragma once

#include "ascsim/cpp/reg/aligned.h"
#include "ascsim/cpp/reg/arithmetic.h"
#include "ascsim/cpp/reg/casts.h"
#include "ascsim/cpp/reg/control.h"
#include "ascsim/cpp/reg/indexed.h"
#include "ascsim/cpp/reg/logic.h"
#include "ascsim/cpp/reg/masks.h"
#include "ascsim/cpp/reg/named_casts.h"
#include "ascsim/cpp/reg/older_names.h"
#include "ascsim/cpp/reg/powers.h"
#include "ascsim/cpp/reg/rearrange.h"
#include "ascsim/cpp/reg/reductions.h"
#include "ascsim/cpp/reg/unaligned.h"
