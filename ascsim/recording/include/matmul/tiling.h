#include "ascsim/cpp/libraries/matmul/config.h"
