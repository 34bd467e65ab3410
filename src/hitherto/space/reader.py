"""The part of `Space` that the quickest commands use. The rest takes a while to import."""

from hitherto.space.fact_reads import FactReads
from hitherto.space.listings import Listings
from hitherto.space.page_files import PageFiles


class Reader(FactReads, Listings, PageFiles):
    """Facts, listings and files of a space, exactly as `Space` gives them."""
