"""The most that the host takes. docs/input.md explains each."""

# In characters.
LONGEST_TEXT = 32_000_000
# A line, or a file that must be read whole: in characters, or in bytes once unpacked.
LARGEST_PIECE = 256_000_000
# Open elements of HTML. The time to parse them grows as the square.
DEEPEST_HTML = 10_000
# PAKT keeps keywords for every pair of topics.
MOST_TOPICS = 1000
