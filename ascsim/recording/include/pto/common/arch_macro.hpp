#include "ascsim/pto/types.h"
