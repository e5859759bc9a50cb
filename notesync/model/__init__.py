"""The values that every layer shares. Times are in seconds."""

MINUTE = 60
HOUR = 60 * MINUTE
DAY = 24 * HOUR
