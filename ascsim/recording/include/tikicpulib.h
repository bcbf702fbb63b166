// The vendor's CPU twin, whose tests rely on the standard headers that it brings along.
#pragma once

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <iostream>
#include <map>
#include <string>
#include <vector>

#include "ascsim/cpp/operator/cpu_tests.h"
#include "securec.h"
