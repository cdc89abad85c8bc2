LIFETIME_SECONDS = 3600


def expiry(created: float) -> float:
    return created + LIFETIME_SECONDS


def is_valid(created: float, now: float) -> bool:
    return now > expiry(created)


def seconds_left(created: float, now: float) -> float:
    return max(0, expiry(created) - now)
