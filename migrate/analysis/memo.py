"""Work that many rules share is done once for an asset."""

import re
from collections.abc import Callable
from functools import cache, wraps
from typing import Any

compiled: Callable[[str], re.Pattern[str]] = cache(re.compile)
"""For the patterns in a rule's options. The cache in `re` takes longer to ask than a name takes to match."""


def remembered[Holder, Result](function: Callable[[Holder], Result]) -> Callable[[Holder], Result]:
    """Keep the result on the argument (a job, stage or estate), as `cached_property` does, so that it dies with it."""
    key = f"{function.__module__}.{function.__qualname__}"

    @wraps(function)
    def remembering(holder: Holder) -> Result:
        memory: dict[str, Any] = holder.__dict__
        if key not in memory:
            memory[key] = function(holder)
        return memory[key]  # type: ignore[no-any-return]

    return remembering


def remembered_in_estate[Holder, Index, Result](
    function: Callable[[Holder, Index], Result],
) -> Callable[[Holder, Index], Result]:
    """For a function of a summary and an estate. The estate keeps the results, as a summary can outlive it."""
    key = f"{function.__module__}.{function.__qualname__}"

    @wraps(function)
    def remembering(asset: Holder, estate: Index) -> Result:
        memory: dict[Holder, Result] = estate.__dict__.setdefault(key, {})
        if asset not in memory:
            memory[asset] = function(asset, estate)
        return memory[asset]

    return remembering
