// `LoadData`, `Mmad` and `Fixpipe`.
#pragma once
