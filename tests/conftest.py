import os

# Tests, and the processes that they start, search by words unless they ask for a model.
os.environ["HITHERTO_EMBEDDER"] = "none"
