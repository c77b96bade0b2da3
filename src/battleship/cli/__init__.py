"""Arguments, and the wiring of each command."""

import gc

# Importing makes many objects and no garbage. At the usual threshold of 700, looking for it takes a
# tenth of the time to the first screen. `running` puts it back, before any connection is taken.
USUAL_GC_THRESHOLD = gc.get_threshold()
gc.set_threshold(20_000)
