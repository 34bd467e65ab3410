"""`Space`: every operation on one user's or tenant's memory."""

from hitherto.space.analysing import Analysing
from hitherto.space.asking import Asking
from hitherto.space.auditing import Auditing
from hitherto.space.conversing import Conversing
from hitherto.space.doctoring import Doctoring
from hitherto.space.erasing import Erasing
from hitherto.space.expiring import Expiring
from hitherto.space.exporting import Exporting
from hitherto.space.fact_reads import FactReads
from hitherto.space.graph_history import GraphHistories
from hitherto.space.holding import Holding
from hitherto.space.ingest import Ingesting
from hitherto.space.jobs.operations import Jobs
from hitherto.space.listings import Listings
from hitherto.space.logged_reads import LoggedReads
from hitherto.space.page_files import PageFiles
from hitherto.space.recalling import Recalling
from hitherto.space.reextracting import Reextracting
from hitherto.space.syncing import Syncing
from hitherto.space.verifying import Verifying
from hitherto.space.writes import Writes


class Space(
    Analysing,
    Asking,
    Auditing,
    Conversing,
    Doctoring,
    Erasing,
    Expiring,
    Exporting,
    FactReads,
    GraphHistories,
    Holding,
    Ingesting,
    Jobs,
    Listings,
    LoggedReads,
    PageFiles,
    Recalling,
    Reextracting,
    Syncing,
    Verifying,
    Writes,
):
    """One user's or tenant's memory: a folder with its own ledger, indexes and pages.

    Get one from `Hitherto.space`. It is safe to share between threads, and other processes may
    use the same space at the same time.
    """
