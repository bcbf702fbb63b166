// The instructions are declared in every source: see ascsim/builtins.h.
#pragma once
