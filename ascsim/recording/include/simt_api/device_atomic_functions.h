#include "ascsim/simt.h"
