// The host's calls: see docs/recording-host.md.
#pragma once

#include "acl/acl_rt.h"
#include "acl/not_simulated.h"
