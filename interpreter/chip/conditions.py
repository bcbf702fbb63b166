"""What a run assumes beyond its trace: the size of the chip, and how far it trusts the kernels before and after."""

from __future__ import annotations

from dataclasses import dataclass

from asc_isa.products import MOST_AI_CORES, Product, Unit


@dataclass(frozen=True)
class Conditions:
    pedantic: bool = False  # also warn of what depends on the kernel before or after
    cores: int | None = None  # AI cores, each one cube core and two vector cores; by default the product's most

    def __post_init__(self) -> None:
        if self.cores is not None and (type(self.cores) is not int or self.cores < 1):
            raise ValueError(f"`cores` is the chip's number of AI cores, and must be at least 1, not {self.cores!r}")

    def cores_of(self, product: Product, unit: Unit) -> int:
        """Returns how many cores of this kind can run at once."""
        return (self.cores or MOST_AI_CORES[product]) * (2 if unit is Unit.VECTOR else 1)


USUAL = Conditions()
