"""What a page may not exceed. Size and nesting lie well above MediaWiki's own limits."""

MAX_PAGE_CHARACTERS = 4_000_000
MAX_NESTING = 100
LONGEST_TITLE = 255  # MediaWiki's own

# Expanding templates. Time is counted in steps, so that results do not depend on the machine.
LONGEST_DEFINITION = 100_000  # characters
MAX_EXPANSION_DEPTH = 80  # of templates, functions and parameters within each other
STEPS_FOR_A_CALL = 10_000
STEPS_FOR_A_PAGE, STEPS_FOR_A_CHARACTER = 50_000, 5
GROWTH_OF_A_CALL = 2_000  # characters, beyond twice the length of the call
GROWTH_OF_A_PAGE = 50_000  # characters, beyond twice the length of the page

# What a worker remembers for as long as it runs. Parsed definitions are the large ones.
CACHED_TEMPLATES, CACHED_DEFINITIONS, CACHED_CALLS = 1 << 17, 1 << 13, 1 << 15


class SkippedPage(Exception):
    """A page cannot be used, and the run goes on without it. The message names the cause."""
