from forensics.analysis.case import Case
from forensics.review.capacity import Capacity
from forensics.review.window import Window


def plan_capacity(case: Case, window: Window) -> list[Capacity]:
    return []  # the replay is not written yet
