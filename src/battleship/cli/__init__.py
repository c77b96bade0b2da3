"""Arguments, and the wiring of each command."""

import gc

# Importing makes many objects and no garbage. At the usual threshold of 700, looking for it takes a
# tenth of the time to the first screen.
gc.set_threshold(20_000)
