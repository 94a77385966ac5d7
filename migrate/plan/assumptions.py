"""The weights behind effort and waves, which the settings' `[plan]` can replace."""

from itertools import pairwise
from typing import Any, NamedTuple

from attrs import Attribute, field, fields, frozen

MAX_HOURS = 100_000
MAX_WAVES = 1000


def _check_hours(_: object, attribute: Attribute[Any], hours: tuple[float, ...]) -> None:
    if len(hours) != 2 or not 0 <= hours[0] <= hours[1] <= MAX_HOURS:
        raise ValueError(f"{attribute.name} must be [low, high], with 0 <= low <= high <= {MAX_HOURS}")


def _check_bands(_: object, attribute: Attribute[Any], points: tuple[int, ...]) -> None:
    if len(points) != 3 or any(lower >= upper for lower, upper in pairwise((0, *points))):
        raise ValueError(f"{attribute.name} must be three rising numbers above 0")


def _check_waves(_: object, attribute: Attribute[Any], count: int) -> None:
    if not 0 <= count <= MAX_WAVES:
        raise ValueError(f"{attribute.name} must be from 0 to {MAX_WAVES}")


def _hours(low: float, high: float, purpose: str) -> Any:
    return field(default=(low, high), validator=_check_hours, metadata={"help": f"Hours to {purpose}."})


@frozen
class Assumptions:
    """Starting points, not measurements."""

    simple_hours: tuple[float, ...] = _hours(0.5, 1.5, "import, run and compare a simple job")
    medium_hours: tuple[float, ...] = _hours(1, 3, "import, run and compare a medium job")
    complex_hours: tuple[float, ...] = _hours(3, 8, "import, run and compare a complex job")
    very_complex_hours: tuple[float, ...] = _hours(6, 16, "import, run and compare a very complex job")
    rebuild_hours: tuple[float, ...] = _hours(0.5, 1.5, "rebuild a server or mainframe job, for each of its points")
    blocker_hours: tuple[float, ...] = _hours(4, 16, "clear a blocker")
    action_hours: tuple[float, ...] = _hours(0.5, 2, "carry out an action on an asset")
    setup_hours: tuple[float, ...] = _hours(0.5, 2, "carry out a step for the whole estate")
    review_hours: tuple[float, ...] = _hours(0.1, 0.5, "review what may behave differently")
    band_points: tuple[int, ...] = field(
        default=(10, 25, 60),
        validator=_check_bands,
        metadata={"help": "The points at which a job becomes medium, complex and very complex."},
    )
    waves: int = field(
        default=0, validator=_check_waves, metadata={"help": "How many waves to aim for; 0 chooses by the job count."}
    )


class Assumption(NamedTuple):
    name: str
    value: tuple[float, ...] | int
    help: str
    is_default: bool


def described(assumptions: Assumptions) -> list[Assumption]:
    return [
        Assumption(setting.name, value, setting.metadata["help"], value == setting.default)
        for setting in fields(Assumptions)
        for value in [getattr(assumptions, setting.name)]
    ]
