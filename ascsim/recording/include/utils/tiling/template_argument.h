#include "ascsim/cpp/operator/template_keys.h"
