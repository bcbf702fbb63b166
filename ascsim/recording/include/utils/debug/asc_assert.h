#include "ascsim/assertions.h"
