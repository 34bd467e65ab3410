import os

from tests.support.lasting import UNTIL_THE_END

# Tests, and the processes that they start, search by words unless they ask for a model.
os.environ["HITHERTO_EMBEDDER"] = "none"


def pytest_sessionfinish():
    UNTIL_THE_END.close()
