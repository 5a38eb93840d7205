"""The units that quantities may be given in."""

from decimal import Decimal
from typing import NamedTuple


class Unit(NamedTuple):
    cldr_name: str
    """The unit's name in Unicode's locale data, which begins with what it measures."""
    factor: Decimal
    offset: Decimal = Decimal(0)

    @property
    def dimension(self) -> str:
        return self.cldr_name.partition("-")[0]

    def to_base(self, amount: Decimal) -> Decimal:
        return (amount + self.offset) * self.factor

    def from_base(self, amount: Decimal) -> Decimal:
        return amount / self.factor - self.offset


_FACTORS = {
    "mm": ("length-millimeter", "0.001"),
    "cm": ("length-centimeter", "0.01"),
    "m": ("length-meter", "1"),
    "km": ("length-kilometer", "1000"),
    "inch": ("length-inch", "0.0254"),
    "ft": ("length-foot", "0.3048"),
    "yd": ("length-yard", "0.9144"),
    "mi": ("length-mile", "1609.344"),
    "m2": ("area-square-meter", "1"),
    "ha": ("area-hectare", "10000"),
    "km2": ("area-square-kilometer", "1000000"),
    "ft2": ("area-square-foot", "0.09290304"),
    "acre": ("area-acre", "4046.8564224"),
    "mi2": ("area-square-mile", "2589988.110336"),
    "ml": ("volume-milliliter", "0.001"),
    "l": ("volume-liter", "1"),
    "m3": ("volume-cubic-meter", "1000"),
    "gal": ("volume-gallon", "3.785411784"),
    "mg": ("mass-milligram", "0.000001"),
    "g": ("mass-gram", "0.001"),
    "kg": ("mass-kilogram", "1"),
    "t": ("mass-tonne", "1000"),
    "oz": ("mass-ounce", "0.028349523125"),
    "lb": ("mass-pound", "0.45359237"),
    "s": ("duration-second", "1"),
    "min": ("duration-minute", "60"),
    "h": ("duration-hour", "3600"),
    "day": ("duration-day", "86400"),
    "week": ("duration-week", "604800"),
    "month": ("duration-month", "2629800"),
    "year": ("duration-year", "31557600"),
    "km/h": ("speed-kilometer-per-hour", "1"),
    "mph": ("speed-mile-per-hour", "1.609344"),
    "m/s": ("speed-meter-per-second", "3.6"),
    "kW": ("power-kilowatt", "1"),
    "MW": ("power-megawatt", "1000"),
    "kcal": ("energy-kilocalorie", "4.184"),
    "kWh": ("energy-kilowatt-hour", "3600"),
    "MB": ("digital-megabyte", "1"),
    "GB": ("digital-gigabyte", "1000"),
    "TB": ("digital-terabyte", "1000000"),
    "%": ("concentr-percent", "1"),
    "°C": ("temperature-celsius", "1"),
}
UNITS = {symbol: Unit(name, Decimal(factor)) for symbol, (name, factor) in _FACTORS.items()}
UNITS["°F"] = Unit("temperature-fahrenheit", Decimal(5) / 9, Decimal(-32))
