#include "ascsim/cpp/libraries/matmul/matmul.h"
