// The runtime that a recorded program is linked with. `session.py` describes its messages.
#include "channel.cpp"
#include "cores.cpp"
#include "host.cpp"
#include "operands.cpp"
#include "scalars.cpp"
#include "tiles.cpp"
#include "twins.cpp"
