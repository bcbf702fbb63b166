// `DataCopy` and its kin.
#pragma once
