"""`Space`: every operation on one user's or tenant's memory."""

from hitherto.space.asking import Asking
from hitherto.space.conversing import Conversing
from hitherto.space.erasing import Erasing
from hitherto.space.fact_reads import FactReads
from hitherto.space.holding import Holding
from hitherto.space.ingest import Ingesting
from hitherto.space.jobs.operations import Jobs
from hitherto.space.listings import Listings
from hitherto.space.page_files import PageFiles
from hitherto.space.recalling import Recalling
from hitherto.space.reextracting import Reextracting
from hitherto.space.syncing import Syncing
from hitherto.space.writes import Writes


class Space(
    Asking,
    Conversing,
    Erasing,
    FactReads,
    Holding,
    Ingesting,
    Jobs,
    Listings,
    PageFiles,
    Recalling,
    Reextracting,
    Syncing,
    Writes,
):
    """One user's or tenant's memory: a folder with its own ledger, indexes and pages.

    Get one from `Hitherto.space`. It is safe to share between threads, and other processes may
    use the same space at the same time.
    """
