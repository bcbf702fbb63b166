#include "ascsim/pto/custom.h"
