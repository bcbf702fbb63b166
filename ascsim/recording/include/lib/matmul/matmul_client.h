#include "ascsim/cpp/libraries/matmul/registering.h"
