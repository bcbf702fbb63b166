"""What the host is told about the device. Each product has several chips; this is the one that samples mostly name."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from asc_isa.faults import Code
from asc_isa.products import Product
from ascsim.recording.live.channel import Channel
from ascsim.recording.live.cut import Cut


class _Chip(NamedTuple):
    name: str
    architecture: int
    cube_cores: int
    memory_gib: int
    l2_cache_mib: int


_CHIPS = {
    Product.A2: _Chip("Ascend910B1", 2201, 24, 64, 192),
    Product.A3: _Chip("Ascend910_9391", 2201, 24, 64, 192),
    Product.A950: _Chip("Ascend950PR_9589", 3510, 32, 128, 128),
}


def device_handlers(channel: Channel, product: Product, cores: int | None) -> dict[str, Callable[..., None]]:
    """Returns the handlers for the messages of runtime/device.cpp."""
    chip = _CHIPS[product]._replace(cube_cores=cores) if cores else _CHIPS[product]
    attributes = {  # by their numbers in `aclrtDevAttr`
        101: chip.cube_cores,
        102: chip.cube_cores,
        201: 2 * chip.cube_cores,
        301: chip.memory_gib << 30,
        302: chip.l2_cache_mib << 20,
        601: chip.architecture,
    }

    def device_info(site: str, attribute: str) -> None:
        if int(attribute) not in attributes:
            raise Cut(f"ascsim does not model attribute {attribute} of the device", int(site), Code.NOT_SIMULATED)
        channel.answer(attributes[int(attribute)])

    return {"device_info": device_info, "soc_name": lambda site: channel.answer(*chip.name.encode())}
